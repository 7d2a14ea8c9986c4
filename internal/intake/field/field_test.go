//nolint:gosec // The passwords are made up.
package field

import (
	"fmt"
	"strings"
	"testing"
)

func TestConfidence(t *testing.T) {
	for text, want := range map[string]string{
		"70": "70 true", "49.9": "49 true", "0": "0 true", "High": "85 true", "usually-confident": "75 true",
		"": "0 false", "101": "0 false", "-1": "0 false", "NaN": "0 false", "Unknown": "0 false",
	} {
		if got := fmt.Sprint(Confidence(text)); got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

func TestLongWordsAreNeverCutInsideAPassword(t *testing.T) {
	const link = "ftp://bob:hunter2hunter2@example.net"
	for length := range 3000 {
		if got := Words(strings.Repeat("a", length) + " " + link); strings.Contains(got, "bob") && !strings.HasSuffix(got, link) {
			t.Fatalf("after %d bytes it ends in %q", length, got[length:])
		}
	}
}

func TestAVerdictOutlivesALongListOfTags(t *testing.T) {
	if got := Tags(append(strings.Fields(strings.Repeat("c2 ", 1000)), "benign")); got != "benign" {
		t.Errorf("got %.50q", got)
	}
}
