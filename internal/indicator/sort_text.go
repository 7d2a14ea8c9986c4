package indicator

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"terraform-provider-threatintel/internal/base/parallel"
)

const (
	// chunkSize is how many bytes of a value are sorted at a time, as one number.
	chunkSize = 8
	// fewKeys is the count below which a radix sort does not pay.
	fewKeys = 64
	// duplicate replaces the index of a key that equals the one before it.
	duplicate = -1
)

// sortAsText returns the keys in a new slice, sorted and without duplicates.
func sortAsText(keys []Key) []Key {
	order := make([]sortEntry, len(keys))
	parallel.Parts(len(keys), func(from, to int) {
		for i := from; i < to; i++ {
			order[i] = sortEntry{chunk: uint64(slices.Index(Types, keys[i].Type) + 1), index: i} //nolint:gosec // Not negative.
		}
	})
	sorter{keys: keys, entries: order, spare: make([]sortEntry, len(keys))}.sort(0)
	order = slices.DeleteFunc(order, func(entry sortEntry) bool { return entry.index == duplicate })

	sorted := make([]Key, len(order))
	parallel.Parts(len(order), func(from, to int) {
		for i := from; i < to; i++ {
			sorted[i] = keys[order[i].index]
		}
		pack(sorted[from:to])
	})
	return sorted
}

// pack copies the values into one string, in order. Later passes then read memory in order, and the text of their file can be freed.
func pack(keys []Key) {
	size := 0
	for _, key := range keys {
		size += len(key.Value)
	}
	var packed strings.Builder
	packed.Grow(size)
	for i, key := range keys {
		start := packed.Len()
		packed.WriteString(key.Value)
		keys[i].Value = packed.String()[start:]
	}
}

// sortEntry stands for a key while sorting. Comparing a million strings spends its time waiting for memory; numbers do not.
type sortEntry struct {
	chunk uint64
	index int
}

// sorter sorts a range of entries, with as many spare ones to work in.
type sorter struct {
	keys           []Key
	entries, spare []sortEntry
}

func (s sorter) part(from, to int) sorter {
	return sorter{s.keys, s.entries[from:to], s.spare[from:to]}
}

// sort orders the entries by their chunks, and then each run of equal chunks by the bytes of the values from offset on.
func (s sorter) sort(offset int) {
	s.sortChunks()
	if len(s.entries) < parallel.Worthwhile {
		s.sortRuns(offset)
		return
	}
	middle := s.endOfRun(len(s.entries) / 2)
	var halves sync.WaitGroup
	halves.Go(func() { s.part(0, middle).sortRuns(offset) })
	s.part(middle, len(s.entries)).sortRuns(offset)
	halves.Wait()
}

func (s sorter) sortRuns(offset int) {
	for start := 0; start < len(s.entries); {
		run := s.part(start, s.endOfRun(start))
		start += len(run.entries)
		if len(run.entries) > 1 && run.loadChunks(offset) {
			run.sort(offset + chunkSize)
			continue
		}
		for i := 1; i < len(run.entries); i++ {
			run.entries[i].index = duplicate
		}
	}
}

// endOfRun returns the index after the last entry that has the chunk of the entry at start.
func (s sorter) endOfRun(start int) int {
	end := start + 1
	for end < len(s.entries) && s.entries[end].chunk == s.entries[start].chunk {
		end++
	}
	return end
}

// loadChunks reports whether any of the values goes on past offset.
func (s sorter) loadChunks(offset int) (more bool) {
	for i, entry := range s.entries {
		value := s.keys[entry.index].Value
		var chunk uint64
		for at := offset; at < min(len(value), offset+chunkSize); at++ {
			chunk |= uint64(value[at]) << (8 * (offset + chunkSize - 1 - at) & 63)
		}
		s.entries[i].chunk, more = chunk, more || offset < len(value)
	}
	return more
}

// sortChunks is a radix sort that skips the bytes in which no entries differ.
func (s sorter) sortChunks() {
	entries := s.entries
	if len(entries) < fewKeys {
		slices.SortFunc(entries, func(a, b sortEntry) int { return cmp.Compare(a.chunk, b.chunk) })
		return
	}
	var differing uint64
	for _, entry := range entries {
		differing |= entry.chunk ^ entries[0].chunk
	}
	from, to := entries, s.spare
	for shift := 0; shift < 64; shift += 8 {
		if differing>>shift&0xff == 0 {
			continue
		}
		var next [257]int
		for _, entry := range from {
			next[entry.chunk>>shift&0xff+1]++
		}
		for b := range 256 {
			next[b+1] += next[b]
		}
		for _, entry := range from {
			b := entry.chunk >> shift & 0xff
			to[next[b]] = entry
			next[b]++
		}
		from, to = to, from
	}
	copy(entries, from)
}
