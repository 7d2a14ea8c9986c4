package resources

import (
	"slices"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/resources/reading"
)

// keyNames spells out keys of the last change, so that a review can name those that are dropped. The ledger has only fingerprints.
// It has none that is marked, holds a secret, or comes from a list or a document, which may be sensitive.
type keyNames struct {
	Keys map[indicator.Type][]string `json:"keys"`
	// Marked are the inputs that were marked then.
	Marked []string `json:"marked"`
}

const namesEntry privateEntry[keyNames] = "names"

// maxNames bounds the state. Dropped keys past it are only counted.
const maxNames = 10_000

func newKeyNames(read *reading.Result) keyNames {
	names := keyNames{Keys: map[indicator.Type][]string{}}
	var withheld []*reading.Input
	for _, in := range read.Inputs {
		if in.TLP.Restricted() {
			names.Marked = append(names.Marked, in.Name)
		}
		if in.IsList() || in.IsDocument() {
			withheld = append(withheld, in)
		}
	}
	for _, key := range someOfEach(read.Keys, maxNames, typeOf) {
		hasKey := func(in *reading.Input) bool { return indicator.Contains(in.Keys, key) }
		if !read.Marking(key).Restricted() && record.Masked(key) == key.Value && !slices.ContainsFunc(withheld, hasKey) {
			names.Keys[key.Type] = append(names.Keys[key.Type], key.Value)
		}
	}
	return names
}

func typeOf(key indicator.Key) indicator.Type { return key.Type }

// mayBeMarked reports whether an input has been marked since. Any of the names may have come from it.
func (n keyNames) mayBeMarked(read *reading.Result) bool {
	return slices.ContainsFunc(read.Inputs, func(in *reading.Input) bool {
		return in.TLP.Restricted() && !slices.Contains(n.Marked, in.Name)
	})
}

// droppedBy returns the sorted keys that were sent, and that no input names any more.
func (n keyNames) droppedBy(change keyChange) (keys []indicator.Key) {
	if change.dropped == 0 || n.mayBeMarked(change.read) {
		return nil
	}
	held := keysOf(change.read.Held, change.wasSent)
	for keyType, values := range n.Keys {
		for _, value := range values {
			key := indicator.Key{Type: keyType, Value: value}
			if !indicator.Contains(change.read.Keys, key) && !indicator.Contains(held, key) && change.isSent(key) {
				keys = append(keys, key)
			}
		}
	}
	return indicator.Sort(keys)
}
