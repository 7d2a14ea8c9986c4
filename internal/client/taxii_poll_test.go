package client

import (
	"hash/maphash"
	"testing"

	"terraform-provider-threatintel/internal/client/taxii"
)

func TestPollOutlastsEmptyPartsButNotForEver(t *testing.T) {
	for blocks, want := range []int{maxEmptyParts + 1, maxRepeatedParts + 1} {
		guard, number := partGuard{seed: maphash.MakeSeed(), seen: map[uint64]bool{}}, 1
		for guard.check(taxii.Response{More: true, ResultID: "r", Blocks: make([]taxii.Block, blocks)}, number) == nil {
			number++
		}
		if number != want {
			t.Errorf("parts of %d blocks were refused at part %d, want %d", blocks, number, want)
		}
	}
}
