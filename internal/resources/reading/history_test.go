package reading

import (
	"fmt"
	"strings"
	"testing"
)

func TestTheReviewStaysBoundedForYears(t *testing.T) {
	for _, linesANight := range []int{1, 100, 2000} {
		history, text := History{}, strings.Repeat("key\n", linesANight)
		for night := 1; night <= 3650; night++ {
			history = history.bounded().Add(text)
			if history[fmt.Sprintf(entryName, night)] != text {
				t.Fatalf("night %d has no entry of its own", night)
			}
			if earlier := len(history) - 2; len(history) > mostEntries+1 || earlier*linesANight > mostEarlierLines {
				t.Fatalf("night %d has %d entries of %d lines", night, len(history), linesANight)
			}
		}
	}
}
