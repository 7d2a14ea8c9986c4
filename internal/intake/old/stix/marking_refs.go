package stix

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator/tlp"
)

// UndefinedMarkings returns the sorted ids of the markings that STIX 2 objects refer to, and that are neither among them nor well known.
func UndefinedMarkings(objects []json.RawMessage) []string {
	wanted, present := map[string]bool{}, map[string]bool{}
	for _, text := range objects {
		var object struct {
			ID       string
			Refs     []string `json:"object_marking_refs"`
			Granular []struct {
				Ref string `json:"marking_ref"`
			} `json:"granular_markings"`
		}
		_ = json.Unmarshal(text, &object) // A field of another shape stays empty, and Parse judges it.
		present[object.ID] = true
		for _, id := range object.Refs {
			wanted[id] = true
		}
		for _, marking := range object.Granular {
			wanted[marking.Ref] = true
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(wanted)), func(id string) bool {
		return present[id] || !strings.HasPrefix(id, markingPrefix) || wellKnownMarking(id) != tlp.Unmarked
	})
}
