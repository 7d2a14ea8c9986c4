package intake

import (
	"fmt"
	"iter"
	"net/netip"
	"slices"
	"sort"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/format/table"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/intake/scan"
	"terraform-provider-threatintel/internal/intake/vocabulary"
)

// Batch is what the files of one block give together.
type Batch struct {
	// Files are those given to Combine, in order, less the values that another of them calls benign.
	Files []*File
	// Keys are sorted and distinct.
	Keys []indicator.Key
	// Held is in the order of the files. A value that another file makes a key is not held back.
	Held []Held
	// TLP is the highest marking of any file.
	TLP tlp.Level

	policy  Policy
	cleared cleared
	// markedHeld has the highest marking of a file for each value that a marked file holds back.
	markedHeld map[indicator.Key]tlp.Level
}

// Combine joins the files of one block. One that is named twice counts once.
// Its only error is about the argument columns, and comes with a whole Batch.
func (p Policy) Combine(files ...*File) (*Batch, error) {
	batch := &Batch{policy: p, cleared: clearedBy(files...), markedHeld: map[indicator.Key]tlp.Level{}}
	var lists [][]indicator.Key
	for _, file := range files {
		if len(files) > 1 && slices.ContainsFunc(file.Keys, func(key indicator.Key) bool { return batch.Clears(key) }) {
			trimmed := *file
			trimmed.Records, trimmed.Held = batch.cleared.apply(p, slices.Clone(file.Records), slices.Clone(file.Held))
			trimmed.index()
			file = &trimmed
		}
		if batch.Files, batch.TLP = append(batch.Files, file), max(batch.TLP, file.TLP); len(file.Keys) > 0 {
			lists = append(lists, file.Keys)
		}
	}
	if len(lists) == 1 { // Merging would copy what may be a million keys.
		batch.Keys = lists[0]
	} else {
		batch.Keys = indicator.Merge(lists...)
	}

	seen := map[[2]string]bool{}
	for _, file := range batch.Files {
		reading := [2]string{file.Name, file.Format} // A file may also be read as prose.
		for _, held := range file.Held {
			if file.TLP != tlp.Unmarked {
				batch.markedHeld[held.Key] = max(batch.markedHeld[held.Key], file.TLP)
			}
			if !seen[reading] && !indicator.Contains(batch.Keys, held.Key) {
				batch.Held = append(batch.Held, held)
			}
		}
		seen[reading] = true
	}
	return batch, p.checkColumns(files)
}

// Records yields the first occurrence of each key, in the order of the files.
// It has the highest marking and the latest expiry of all the key's occurrences.
func (b *Batch) Records() iter.Seq[record.Record] {
	return func(yield func(record.Record) bool) {
		merged := b.mergeRepeats()
		for _, file := range b.Files {
			for _, each := range file.Records {
				if context, repeats := merged[each.Key]; repeats {
					each.Context, merged[each.Key] = context, nil
				}
				if each.Context != nil && !yield(each) {
					return
				}
			}
		}
	}
}

// mergeRepeats returns the context of each key that occurs more than once.
func (b *Batch) mergeRepeats() map[indicator.Key]*record.Context {
	merged, occurrences := map[indicator.Key]*record.Context{}, 0
	for _, file := range b.Files {
		occurrences += len(file.Records)
	}
	if occurrences == len(b.Keys) && len(b.markedHeld) == 0 {
		return merged
	}
	first := make([]*record.Context, len(b.Keys))
	for _, file := range b.Files {
		for _, each := range file.Records {
			i, _ := slices.BinarySearchFunc(b.Keys, each.Key, indicator.Compare)
			if first[i] == nil && b.markedHeld[each.Key] <= each.TLP {
				first[i] = each.Context
				continue
			}
			if first[i] == nil {
				first[i] = each.Context
			}
			context := *first[i]
			context.TLP = max(context.TLP, each.TLP, b.markedHeld[each.Key])
			if each.ValidUntil.IsZero() || !context.ValidUntil.IsZero() && each.ValidUntil.After(context.ValidUntil) {
				context.ValidUntil = each.ValidUntil
			}
			if context != *first[i] {
				first[i] = new(context)
			}
			merged[each.Key] = first[i]
		}
	}
	return merged
}

// Marking returns the highest marking of any file that has the value, as a key or held back. Guards go by it.
func (b *Batch) Marking(key indicator.Key) tlp.Level {
	highest := b.markedHeld[key]
	for _, file := range b.Files {
		if file.TLP > highest && indicator.Contains(file.Keys, key) {
			highest = file.TLP
		}
	}
	return highest
}

// Hidden reports whether the value is marked above show_tlp, wherever else it stands.
func (b *Batch) Hidden(key indicator.Key) bool {
	return b.TLP.Restricted() && b.policy.Hides(b.Marking(key))
}

// Shown returns a file's words, or nothing if they name a hidden value. An unmarked file may speak of one that another file marks.
func (b *Batch) Shown(words string) string {
	return b.wordsUpTo(b.policy.ShowTLP, words, indicator.Key{})
}

// Shared returns a record's description, or nothing if that names another value with a higher marking than the record's own.
func (b *Batch) Shared(each record.Record) string {
	return b.wordsUpTo(each.TLP, each.Description(), each.Key)
}

func (b *Batch) wordsUpTo(highest tlp.Level, words string, own indicator.Key) string {
	if highest = max(highest, tlp.Clear); !b.TLP.Above(highest) {
		return words
	}
	for line := range strings.Lines(words) {
		for _, found := range scan.Line(nil, strings.TrimSpace(line), true) {
			if found.Key != own && b.Marking(found.Key).Above(highest) {
				return ""
			}
		}
	}
	return words
}

// Clears reports whether a file calls the key benign, or a block that holds it. It need not be among the batch's values.
func (b *Batch) Clears(key indicator.Key) bool { return b.cleared.has(b.policy, key) }

// ClearedBlocks are the blocks and ranges of addresses that a file calls benign.
func (b *Batch) ClearedBlocks() []netip.Prefix { return b.cleared.blocks }

// HeldCounts has an entry for each reason that occurs.
func HeldCounts(held []Held) map[string]int {
	counts := map[string]int{}
	for _, each := range held {
		counts[string(each.Rule.Reason)]++
	}
	return counts
}

// KeyCounts takes sorted keys, and has an entry for every type.
func KeyCounts(keys []indicator.Key) map[string]int {
	counts := map[string]int{}
	for _, keyType := range indicator.Types {
		count := sort.Search(len(keys), func(i int) bool { return keys[i].Type != keyType })
		counts[string(keyType)], keys = count, keys[count:]
	}
	return counts
}

// checkColumns refuses columns if there are tables, and none has any of them.
func (p Policy) checkColumns(files []*File) error {
	var headers, shown []string
	for _, file := range files {
		if headers = append(headers, file.columns...); !p.Hides(file.TLP) { // What was taken for a header may be a value.
			shown = append(shown, file.columns...)
		}
	}
	isWanted := func(name string) bool {
		return slices.ContainsFunc(p.Columns, func(wanted string) bool { return vocabulary.Simplify(wanted) == vocabulary.Simplify(name) })
	}
	if len(p.Columns) == 0 || len(headers) == 0 || slices.ContainsFunc(headers, isWanted) {
		return nil
	}
	if len(shown) == 0 {
		return fmt.Errorf("no table has a column named in %s; the headers are marked above show_tlp", table.QuoteNames(p.Columns))
	}
	return fmt.Errorf("no table has a column named in %s; the headers have %s", table.QuoteNames(p.Columns), table.QuoteNames(shown))
}
