package indicator

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"
)

func randomAddress(random *rand.Rand) string {
	return fmt.Sprintf("%d.%d.%d.%d", random.IntN(256), random.IntN(256), random.IntN(256), random.IntN(256))
}

func TestSortAgreesWithCompare(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // Seeded test data.
	for _, count := range []int{0, 1, 2, 50, 40_000} {
		var keys []Key
		for range count {
			keys = append(keys, []Key{
				{IP, randomAddress(random)},
				{IP, fmt.Sprintf("1.2.%d.%d", random.IntN(12), random.IntN(256))},
				{IP, fmt.Sprintf("%d::1", random.IntN(300))},
				{URL, "https://example.com/"[:random.IntN(21)] + fmt.Sprint(random.IntN(300))},
				{Malware, fmt.Sprintf("MD5:%032x", random.IntN(2000))},
				{Vulnerability, "CVE-2021-44228"},
			}[random.IntN(6)])
		}
		want := slices.Compact(slices.SortedFunc(slices.Values(keys), Compare))
		if got := Sort(keys); !slices.Equal(got, want) {
			t.Errorf("%d keys are sorted wrongly", count)
		}
	}
}

func FuzzIsCanonicalIPv4(f *testing.F) {
	for _, text := range []string{"0.0.0.0", "192.0.2.255", "192.0.2.256", "192.0.2.01", "1.2.3", "1.2.3.", "1..2.3", "1.2.3.4.5", ""} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if addr, _ := netip.ParseAddr(text); IsCanonicalIPv4(text) != addr.Is4() {
			t.Errorf("%q: got %v", text, !addr.Is4())
		}
	})
}

func BenchmarkMergeMillionAddresses(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // Seeded test data.
	keys := make([]Key, 1e6)
	for i := range keys {
		keys[i] = Key{IP, randomAddress(random)}
	}
	for b.Loop() {
		Merge(keys)
	}
}
