package blocklist

import (
	"fmt"
	"slices"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// The places were worked out with another implementation of SHA-256. A change would rewrite every user's rules.
func TestReleasedShardPlacesLast(t *testing.T) {
	entries := []string{"192.0.2.1/32", "198.51.100.0/24", "203.0.113.8/29", "2001:db8::1/128", "evil.example", "xn--bcher-kva.example"}
	for count, want := range map[int]string{
		3:  "[[203.0.113.8/29 2001:db8::1/128 evil.example] [192.0.2.1/32 xn--bcher-kva.example] [198.51.100.0/24]]",
		10: "[[xn--bcher-kva.example] [evil.example] [] [192.0.2.1/32] [] [203.0.113.8/29] [] [198.51.100.0/24] [] [2001:db8::1/128]]",
	} {
		if got := fmt.Sprint(Shard(entries, count)); got != want {
			t.Errorf("%d shards are %s, want %s", count, got, want)
		}
	}
}

func TestOneEntryChangesOneOfEvenShards(t *testing.T) {
	entries := sandbox.Addresses("198.18.0.0", 10_001)
	before, after, changed := Shard(entries[1:], 10), Shard(entries, 10), 0
	for i, shard := range after {
		if !slices.Equal(shard, before[i]) {
			changed++
		}
		if len(shard) < 900 || len(shard) > 1100 {
			t.Errorf("shard %d holds %d entries, want about 1,000", i, len(shard))
		}
	}
	if changed != 1 {
		t.Errorf("%d shards changed, want 1", changed)
	}
}
