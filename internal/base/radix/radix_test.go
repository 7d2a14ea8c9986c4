package radix

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSortIsStable(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // Seeded test data.
	items := make([]Item[int], 5000)
	for i := range items {
		items[i] = Item[int]{With: i, Number: random.Uint32() & 0xc3810307}
	}
	want := slices.SortedStableFunc(slices.Values(items), func(a, b Item[int]) int { return cmp.Compare(a.Number, b.Number) })
	if Sort(items); !slices.Equal(items, want) {
		t.Error("the order differs from that of a stable sort")
	}
}
