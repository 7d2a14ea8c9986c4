package blocklist

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/knowngood"
)

// tablesOf reads categories split by ";", of pulls split by ">", of rows split by ",".
func tablesOf(t *testing.T, text string) []table {
	t.Helper()
	var tables []table
	for category := range strings.SplitSeq(text, ";") {
		var scores table
		for rows := range strings.SplitSeq(category, ">") {
			var pull client.Pull
			must(t, json.Unmarshal([]byte(answer(1, strings.Split(rows, ",")...)), &pull))
			later, err := tableOf(pull.Rows)
			must(t, err)
			scores = scores.with(later)
		}
		tables = append(tables, scores)
	}
	return tables
}

func TestMerge(t *testing.T) {
	for _, c := range []struct {
		name, rows, exclude string
		limit               int
		want                string
		truncated           bool
	}{
		{name: "a score equal to the minimum is listed", rows: "192.0.2.1 6.9, 192.0.2.3 6.89", want: "192.0.2.1/32"},
		{name: "fewest blocks, sorted by address",
			rows: "192.0.2.10 7, 192.0.2.3 8, 192.0.2.2 9, 192.0.2.1 7, 192.0.2.4/30 7, 2001:db8::1 7, 2001:db8:: 7",
			want: "192.0.2.1/32 192.0.2.2/31 192.0.2.4/30 192.0.2.10/32 | 2001:db8::/127"},
		{name: "newest in one pull, in either order", rows: "192.0.2.1 1 2, 192.0.2.1 9 1, 192.0.2.3 1 1, 192.0.2.3 9 2",
			want: "192.0.2.3/32"},
		{name: "last of equally new rows", rows: "192.0.2.1 9, 192.0.2.1 1, 192.0.2.3 1, 192.0.2.3 9", want: "192.0.2.3/32"},
		{name: "a later pull replaces, whatever its time", rows: "192.0.2.1 9 5, 192.0.2.3 1 5 > 192.0.2.1 1 1 > 192.0.2.3 9 1",
			want: "192.0.2.3/32"},
		{name: "a newer address leaves a block", rows: "192.0.2.0/30 9 1 > 192.0.2.1 1 2", want: "192.0.2.0/32 192.0.2.2/31"},
		{name: "a newer block clears an address", rows: "192.0.2.1 9 1, 192.0.2.9 9 1 > 192.0.2.0/30 1 2", want: "192.0.2.9/32"},
		{name: "a newer block lists a cleared address", rows: "192.0.2.1 1 1 > 192.0.2.0/30 9 2", want: "192.0.2.0/30"},
		{name: "the narrower of equally new blocks", rows: "192.0.2.0/31 1, 192.0.2.0/30 9, 192.0.2.0 9",
			want: "192.0.2.0/32 192.0.2.2/31"},
		{name: "highest across categories", rows: "192.0.2.0 9 1, 192.0.2.1 1 2; 192.0.2.0 1 2, 192.0.2.1 9 1", want: "192.0.2.0/31"},
		{name: "every notation",
			rows: "3221225984 7, 0xC0000201 7, 0300.0.02.02 7, 0xc0.0x00.0x02.0x03 7, ::ffff:192.0.2.4 7, ::FFFF:c000:205 7," +
				"0x00000000000000000000ffffc0000206 7, 192.000.002.007 7, ::ffff:192.0.2.9/125 7," +
				"0x20010db8000000000000000000000001 7, 2001:0DB8:0:0:0:0:0:0 7",
			want: "192.0.2.0/28 | 2001:db8::/127"},
		{name: "one address in two notations", rows: "192.0.2.1 9, 192.0.2.3/32 9 > ::ffff:192.0.2.1 1, 0xC0000203 1", want: ""},
		{name: "broadcast, multicast and NAT64", want: "255.255.255.254/32",
			rows: "255.255.255.254/31 9, 239.255.255.250 9, 0.1.2.3 9, ff05::2 9, 64:ff9b::808:808 9"},
		{name: "private rows",
			rows: "10.1.2.3 9, 172.16.0.0/16 9, 192.168.1.1 9, 127.0.0.1 9, ::ffff:10.0.0.1 9, ::1 9, fd00::/64 9, fe80::1 9," +
				"172.32.0.0 9", want: "172.32.0.0/32"},
		{name: "loopback and mapped space inside blocks", rows: "::/126 9, ::fffe:0:0/95 9", want: " | ::2/127 ::fffe:0:0/96"},
		{name: "the ends of the address space", rows: "0.0.0.0/31 9, 0.0.0.0 9, 255.255.255.252/30 9, 255.255.255.255 1",
			want: "255.255.255.252/31 255.255.255.254/32"},
		{name: "exclude cuts blocks", rows: "192.0.2.0/29 9, 2001:db8::1 9", exclude: "192.0.2.1 ::ffff:192.0.2.4/126 2001:db8::/32",
			want: "192.0.2.0/32 192.0.2.2/31"},
		{name: "the widest rows", rows: "198.18.0.0/16 9, 2001:db8::/32 9", want: "198.18.0.0/16 | 2001:db8::/32"},
		{name: "merging may pass the widest row", rows: "198.18.0.0/16 9, 198.19.0.0/16 9", want: "198.18.0.0/15"},
		{name: "a skipped row neither lists nor clears", rows: "198.18.0.1 9 1, 198.18.0.0/15 1 2, 2001:db8::/31 9, 0.0.0.0/0 9",
			want: "198.18.0.1/32"},
		{name: "the cap counts merged blocks", rows: "192.0.2.0 7, 192.0.2.1 7, 2001:db8::1 7", limit: 1,
			want: "192.0.2.0/31 | 2001:db8::1/128"},
		{name: "the cap keeps a block's highest score, then low addresses",
			rows: "192.0.2.1 8, 192.0.2.3 8, 192.0.2.8 7, 192.0.2.9 7; 192.0.2.9 10", limit: 2,
			want: "192.0.2.1/32 192.0.2.8/31", truncated: true},
		{name: "the cap keeps the newest of equal scores",
			rows:  "192.0.2.1 10 1, 192.0.2.3 9 3, 192.0.2.4 10 1, 192.0.2.5 7 3, 203.0.113.1 10 2",
			limit: 1, want: "203.0.113.1/32", truncated: true},
		{name: "the end of the IPv6 space is multicast",
			rows: "ffff:ffff:ffff:ffff:ffff:ffff:ffff:fffc/126 9, ffff:ffff:ffff:ffff:ffff:ffff:ffff:fffd 1",
			want: ""},
		{name: "IPv6 blocks join across their halves", rows: "2001:db8:0:1::/64 9, 2001:db8::/65 9, 2001:db8:0:0:8000::/65 9",
			want: " | 2001:db8::/63"},
		{name: "the cap ignores excluded scores", rows: "192.0.2.0 7, 192.0.2.1 10, 192.0.2.5 8", exclude: "192.0.2.1", limit: 1,
			want: "192.0.2.5/32", truncated: true},
		{name: "the cap is for each list", rows: "192.0.2.1 7, 2001:db8::1 8, 2001:db8::3 9", limit: 1,
			want: "192.0.2.1/32 | 2001:db8::3/128", truncated: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			rules := Rules{MinScore: 6.9, MaxEntries: c.limit}
			for text := range strings.FieldsSeq(c.exclude) {
				block, err := indicator.ParseBlock(text)
				must(t, err)
				rules.Exclude = append(rules.Exclude, block)
			}
			lists := merge(tablesOf(t, c.rows), rules)
			if got := written(lists); got != c.want || lists.Truncated != c.truncated {
				t.Errorf("got %q, truncated %t; want %q, %t", got, lists.Truncated, c.want, c.truncated)
			}
		})
	}
}

func TestWideRowsAreNamedOnce(t *testing.T) {
	lists := merge(tablesOf(t, "2001:db8::/31 9, 198.18.0.0/15 9, 198.18.0.0/16 9; 198.18.0.0/15 1, ::ffff:0:0/96 9"), Rules{})
	if got := fmt.Sprint(lists.TooWide); got != "[0.0.0.0/0 198.18.0.0/15 2001:db8::/31]" {
		t.Errorf("TooWide = %s", got)
	}
}

func knownGoodFrom(t *testing.T, files ...string) *knowngood.Set {
	t.Helper()
	builder := knowngood.NewBuilder()
	for _, file := range files {
		_, err := builder.AddFile("good.txt", []byte(file))
		must(t, err)
	}
	return builder.Set(true)
}

func TestKnownGoodIsCutOutAndNamed(t *testing.T) {
	rules := Rules{
		MinScore: 5, MaxEntries: 4, Exclude: indicator.MustParseBlocks("8.8.4.4/32"),
		KnownGood: knownGoodFrom(t, "192.0.2.0/24\n2001:db8::1", `{"type": "regex", "list": ["^198\\.51\\.100\\.[12]$"]}`),
	}
	rows := "1.1.1.0/30 7, 8.8.4.4 10, 8.8.8.8 1, 127.0.0.1 10, 192.0.2.7 10, 198.51.100.0/30 7, 2001:db8::/127 7"
	lists := merge(tablesOf(t, rows), rules)
	if got := written(lists); got != "1.1.1.0/32 198.51.100.0/32 198.51.100.3/32 | 2001:db8::/128" || lists.Truncated {
		t.Errorf("got %s, truncated %t", got, lists.Truncated)
	}
	if got := fmt.Sprint(lists.KnownGood); got != "[1.1.1.1/32 1.1.1.2/31 192.0.2.7/32 198.51.100.1/32 198.51.100.2/32 2001:db8::1/128]" {
		t.Errorf("KnownGood = %s", got)
	}
	if got := lists.IPv4Addresses(); got != 3 {
		t.Errorf("%d addresses, want 3", got)
	}
}
