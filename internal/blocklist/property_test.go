package blocklist

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"maps"
	"net/netip"
	"os"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/client/wire"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// TestMain fixes the seed. -rapid.seed on the command line still chooses another.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "20260131"); err != nil {
		log.Fatal(err)
	}
	os.Exit(m.Run())
}

// Rows are drawn from a few addresses of each family, so that they often overlap.
const hostBits = 4

var (
	spaces          = []netip.Addr{netip.MustParseAddr("192.0.2.0"), netip.MustParseAddr("2001:db8::")}
	modelCategories = []client.Category{sandbox.Spam, sandbox.Bots}

	anyBlock = rapid.Custom(func(t *rapid.T) netip.Prefix {
		addr := rapid.SampledFrom(spaces).Draw(t, "space")
		for range rapid.IntRange(0, 1<<hostBits-1).Draw(t, "host") {
			addr = addr.Next()
		}
		return netip.PrefixFrom(addr, addr.BitLen()-rapid.IntRange(0, hostBits).Draw(t, "size")).Masked()
	})
)

// model is everything that the service has published, kept and judged in the plainest way.
type model struct {
	rows  map[client.Category]map[netip.Prefix]sandbox.IPRow
	clock time.Time
}

func (m *model) publish(t *rapid.T, name client.Category) []sandbox.IPRow {
	var rows []sandbox.IPRow
	for _, block := range rapid.SliceOfN(anyBlock, 0, 6).Draw(t, "blocks") {
		m.clock = m.clock.Add(time.Duration(rapid.IntRange(0, 1).Draw(t, "seconds")) * time.Second)
		row := sandbox.IPRow{IP: block.String(), Score: float64(rapid.IntRange(1, 10).Draw(t, "score")), Created: m.clock}
		if block.Addr().Is4() && rapid.Bool().Draw(t, "mapped") {
			row.IP = fmt.Sprintf("::ffff:%s/%d", block.Addr(), block.Bits()+96)
		}
		rows, m.rows[name][block] = append(rows, row), row
	}
	return rows
}

// rating is the zero value for an address that is not listed.
func (m *model) rating(addr netip.Addr, rules Rules) (best rating) {
	for _, rows := range m.rows {
		var newest sandbox.IPRow
		for size := hostBits; size >= 0; size-- {
			if row, ok := rows[netip.PrefixFrom(addr, addr.BitLen()-size).Masked()]; ok && !row.Created.Before(newest.Created) {
				newest = row
			}
		}
		best = slices.MaxFunc([]rating{best, {newest.Score, newest.Created.UnixMicro()}}, byScoreThenTime)
	}
	if best.score < rules.MinScore || slices.ContainsFunc(rules.Exclude, func(block netip.Prefix) bool { return block.Contains(addr) }) {
		return rating{}
	}
	return best
}

func byScoreThenTime(a, b rating) int {
	return cmp.Or(cmp.Compare(a.score, b.score), cmp.Compare(a.created, b.created))
}

// cover halves a block until each part is listed whole or not at all, which gives the fewest blocks.
func (m *model) cover(first netip.Addr, size int, rules Rules) map[netip.Prefix]rating {
	var (
		addrs   []netip.Addr
		ratings []rating
	)
	for addr := first; len(addrs) < 1<<size; addr = addr.Next() {
		addrs, ratings = append(addrs, addr), append(ratings, m.rating(addr, rules))
	}
	blocks := map[netip.Prefix]rating{}
	if !slices.Contains(ratings, rating{}) {
		blocks[netip.PrefixFrom(first, first.BitLen()-size)] = slices.MaxFunc(ratings, byScoreThenTime)
	} else if size > 0 {
		maps.Copy(blocks, m.cover(first, size-1, rules))
		maps.Copy(blocks, m.cover(addrs[len(addrs)/2], size-1, rules))
	}
	return blocks
}

func (m *model) lists(rules Rules) Lists {
	var lists Lists
	for i, list := range []*[]netip.Prefix{&lists.IPv4, &lists.IPv6} {
		ratings := m.cover(spaces[i], hostBits, rules)
		*list = slices.SortedFunc(maps.Keys(ratings), func(a, b netip.Prefix) int {
			return cmp.Or(byScoreThenTime(ratings[b], ratings[a]), a.Addr().Compare(b.Addr()))
		})
		if rules.MaxEntries > 0 && len(*list) > rules.MaxEntries {
			*list, lists.Truncated = (*list)[:rules.MaxEntries], true
		}
		slices.SortFunc(*list, func(a, b netip.Prefix) int { return a.Addr().Compare(b.Addr()) })
	}
	return lists
}

func TestCachedBlocklistEqualsAFreshOne(t *testing.T) {
	s, newDir := start(t), t.TempDir
	rapid.Check(t, func(t *rapid.T) {
		m := model{rows: map[client.Category]map[netip.Prefix]sandbox.IPRow{}, clock: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)}
		newBase := func(name client.Category) {
			m.rows[name] = map[netip.Prefix]sandbox.IPRow{}
			s.SetBase(string(name), m.publish(t, name))
		}
		for _, name := range modelCategories {
			newBase(name)
		}
		s.SetQuirks(sandbox.Quirks{ChainEnd: sandbox.ChainEnd(rapid.IntRange(0, 2).Draw(t, "chain end"))})

		cacheDir := newDir()
		for range rapid.IntRange(2, 4).Draw(t, "runs") {
			anyEvent := rapid.SampledFrom([]string{"delta", "delta", "delta", "expiry", "base"})
			for _, event := range rapid.SliceOfN(anyEvent, 0, 5).Draw(t, "events") {
				switch name := rapid.SampledFrom(modelCategories).Draw(t, "category"); event {
				case "delta":
					s.PublishDelta(string(name), m.publish(t, name))
				case "expiry":
					s.ExpirePulls(string(name))
				default:
					newBase(name)
				}
			}
			compareWithModel(t, s, &m, cacheDir)
		}
	})
}

func compareWithModel(t *rapid.T, s *service, m *model, cacheDir string) {
	rules := Rules{
		MinScore:   float64(rapid.IntRange(1, 10).Draw(t, "min_score")),
		Exclude:    rapid.SliceOfN(anyBlock, 0, 2).Draw(t, "exclude"),
		MaxEntries: rapid.IntRange(0, 3).Draw(t, "max_entries"),
	}
	want := m.lists(rules)
	for _, dir := range []string{cacheDir, ""} {
		anySize := Guard{CacheDir: dir, MaxShrinkPercent: wire.Some(100.0)}
		got, err := s.build(Query{Rules: rules, Categories: modelCategories, Guard: anySize})
		if err != nil || written(got.Lists) != written(want) || got.Truncated != want.Truncated || len(got.CacheWarnings) > 0 {
			t.Fatalf("with cache %q: got %+v, %v; want %+v", dir, got, err, want)
		}
	}
}
