package field

import (
	"fmt"
	"strings"
	"testing"
)

func TestConfidence(t *testing.T) {
	for text, want := range map[string]string{
		"70": "70 true", " 49.9": "49 true", "0": "0 true", "High": "85 true", "usually-confident": "75 true",
		"": "0 false", "101": "0 false", "-1": "0 false", "NaN": "0 false", "Unknown": "0 false",
	} {
		if got := fmt.Sprint(Confidence(text)); got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

func TestLongWordsAreNeverCutInsideAPassword(t *testing.T) {
	start := strings.Repeat("a", longestWords-20) + " "
	if got := Words(start + "ftp://bob:hunter2hunter2@example.net"); got != start+"..." {
		t.Errorf("it ends in %q", got[len(start)-1:])
	}
}

func TestAVerdictOutlivesALongListOfTags(t *testing.T) {
	if got := Tags(append(strings.Fields(strings.Repeat("c2 ", longestWords)), "benign")); got != "benign" {
		t.Errorf("got %.50q", got)
	}
}
