package parallel

import (
	"slices"
	"testing"
)

func TestEachIndexIsInOnePart(t *testing.T) {
	for _, count := range []int{0, 1, Worthwhile - 1, Worthwhile, 3*Worthwhile + 1} {
		visits := make([]int, count)
		Parts(count, func(from, to int) {
			for i := from; i < to; i++ {
				visits[i]++
			}
		})
		if i := slices.IndexFunc(visits, func(n int) bool { return n != 1 }); i >= 0 {
			t.Errorf("index %d of %d is visited %d times", i, count, visits[i])
		}
	}
}
