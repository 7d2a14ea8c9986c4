package jsonwalk

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestAFloodIsRefused(t *testing.T) {
	for item, count := range map[string]int{"{},": MaxContainers, "0,": MaxItems} {
		w := New([]byte("[" + strings.Repeat(item, count) + "0]"))
		if w.Leaves("", "", func(string, string, Field) {}); !errors.Is(w.Err(), ErrTooMany) {
			t.Errorf("%d of %s give %v", count, item, w.Err())
		}
	}
}

func TestLeavesHaveTheirNamesAndLines(t *testing.T) {
	w := New([]byte("{\"a\": [\"x\\n\\u00e9\", null,\r\n{\"b\": 1.50}],\n\n\"\\u0061\": true}\n\n[]"))
	var got []string
	w.Leaves("", "", func(owner, name string,
		leaf Field) {
		got = append(got, fmt.Sprintf("%s.%s=%s@%d", owner, name, leaf.Text, leaf.Line))
	})
	if want := []string{".a=x\né@1", "a.b=1.50@2", ".a=true@4"}; !slices.Equal(got, want) || w.Err() != nil {
		t.Errorf("got %q, %v; want %q", got, w.Err(), want)
	}
	if !w.More() || w.NextLine() != 6 {
		t.Errorf("the second value is missed, or on line %d", w.NextLine())
	}
}
