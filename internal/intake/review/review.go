// Package review writes a change of keys for the person who must approve it.
package review

import (
	"fmt"
	"math"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/intake/record"
)

// NoLimit is the Limit that shows everything.
const NoLimit = math.MaxInt

// Change is what a review is about. Its text shows no hidden value, no value of a list, and no control character.
type Change struct {
	Batch *intake.Batch
	// New are the batch's keys to show, sorted. Held are its held-back values to show.
	New  []indicator.Key
	Held []intake.Held
	// Limit is the most new keys to show, and the most held-back values. The rest are counted.
	Limit int

	// HidesAll hides every value, whatever its marking.
	HidesAll bool
	// NewTitle replaces "New in", and NewNote adds words to a new key's line. Both are optional.
	NewTitle string
	NewNote  func(indicator.Key) string
	// HeldTitle replaces "Held back in", and HeldNote adds words to a held-back value's line. Both are optional.
	HeldTitle string
	HeldNote  func(intake.Held) string
}

// Of returns the change that adds a whole batch.
func Of(batch *intake.Batch) Change {
	return Change{Batch: batch, New: batch.Keys, Held: batch.Held, Limit: NoLimit}
}

// String gives the new keys of each file, and then its held-back values. Every line ends in a newline. With neither, it is empty.
func (c Change) String() string {
	page := page{Change: c, listed: map[listedValue]bool{}}
	for _, file := range c.Batch.Files {
		if file.Format != intake.FormatListed {
			continue
		}
		for _, key := range file.Keys {
			page.listed[listedValue{file.Name, key}] = true
		}
		for _, held := range file.Held {
			page.listed[listedValue{file.Name, held.Key}] = true
		}
	}
	page.writeNew()
	page.writeHeld()
	return page.text.String()
}

// Section writes a further part of a review, such as what was dropped. Of count keys, it names the given ones, up to limit.
func Section(title string, count int, keys []indicator.Key, limit int) string {
	if count == 0 {
		return ""
	}
	var p page
	p.line(0, title)
	keys = keys[:min(len(keys), limit)]
	for _, key := range keys {
		p.line(valueDepth, escaped(record.Masked(key)))
	}
	if len(keys) > 0 && len(keys) < count {
		p.line(1, fmt.Sprintf("and %d more", count-len(keys)))
	}
	return p.text.String()
}

// Count writes a number with its noun, as in "1 key" and "2 keys".
func Count(number int, noun string) string {
	if number != 1 {
		noun += "s"
	}
	return fmt.Sprint(number, " ", noun)
}

// page is a review that is being written.
type page struct {
	Change
	text   strings.Builder
	listed map[listedValue]bool
}

type listedValue struct {
	list string
	key  indicator.Key
}

// origin is a file, or a list in the configuration, which may have the same name.
type origin struct {
	name   string
	isList bool
}

func (p *page) originOf(each record.Record) origin {
	return origin{each.Source, len(p.listed) > 0 && p.listed[listedValue{each.Source, each.Key}]}
}

func (p *page) hides(key indicator.Key) bool { return p.HidesAll || p.Batch.Hidden(key) }

// valueDepth is the indentation of the lines that show a value, and of no others.
const valueDepth = 2

func (p *page) line(depth int, text string) {
	p.text.WriteString(strings.Repeat("  ", depth) + strings.TrimRight(text, " ") + "\n")
}

func (p *page) title(words, name, count string) {
	p.line(0, words+" "+escaped(name)+": "+count)
}

// writeRest counts what is hidden, and what is past the limit.
func (p *page) writeRest(hidden, cut int) {
	switch {
	case hidden > 0 && p.HidesAll:
		p.line(1, fmt.Sprintf("%d not shown, since the text is sensitive", hidden))
	case hidden > 0:
		p.line(1, fmt.Sprintf("%d not shown, since marked above show_tlp", hidden))
	}
	if cut > 0 {
		p.line(1, fmt.Sprintf("%d not shown; raise review_limit to see them", cut))
	}
}
