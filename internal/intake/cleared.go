package intake

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"go4.org/netipx"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/record"
)

// cleared is what some files call benign. One line that clears a value outweighs every line that lists it.
type cleared struct {
	keys      map[indicator.Key]bool
	blocks    []netip.Prefix
	addresses *netipx.IPSet
}

func clearedBy(files ...*File) cleared {
	c := cleared{keys: map[indicator.Key]bool{}}
	var addresses netipx.IPSetBuilder
	for _, file := range files {
		for _, held := range file.Held {
			if held.Rule.Reason == Benign && held.Rule.ID != clearedElsewhere {
				c.keys[held.Key] = true
				for _, block := range held.Blocks() {
					addresses.AddPrefix(block)
				}
			}
		}
	}
	c.addresses, _ = addresses.IPSet() // Every block is valid.
	c.blocks = c.addresses.Prefixes()
	return c
}

func (c cleared) has(p Policy, key indicator.Key) bool {
	if len(c.keys) == 0 || p.Release.values[key] {
		return false
	}
	return c.keys[key] || len(c.blocks) > 0 && key.Type == indicator.IP && c.addresses.Contains(key.Host().Addr)
}

// apply moves the cleared records to those that are held back. It overwrites both slices.
func (c cleared) apply(p Policy, kept []record.Record, held []Held) ([]record.Record, []Held) {
	if len(c.keys) == 0 {
		return kept, held
	}
	rule := RuleByID(clearedElsewhere)
	kept = slices.DeleteFunc(kept, func(each record.Record) bool {
		isCleared := c.has(p, each.Key)
		if isCleared {
			held = append(held, Held{each, rule})
		}
		return isCleared
	})
	slices.SortStableFunc(held, func(a, b Held) int { return cmp.Or(strings.Compare(a.Part, b.Part), cmp.Compare(a.Line, b.Line)) })
	return kept, held
}

// Blocks returns the addresses of a value that is a block or a range, and else nothing.
func (h Held) Blocks() []netip.Prefix {
	if !h.Facts.Has(record.Block) {
		return nil
	}
	if block, err := indicator.ParseBlock(h.Key.Value); err == nil {
		return []netip.Prefix{block}
	}
	from, to, _ := strings.Cut(strings.ReplaceAll(h.Key.Value, "–", "-"), "-")
	if from, to = strings.TrimSpace(from), strings.TrimSpace(to); !strings.ContainsAny(to, ".:") { // as in 192.0.2.1-9
		from, _ = indicator.Refang(from)
		to = from[:strings.LastIndexByte(from, '.')+1] + to
	}
	first, _ := indicator.ParseIP(from)
	last, _ := indicator.ParseIP(to)
	return netipx.IPRangeFrom(first, last).Prefixes()
}
