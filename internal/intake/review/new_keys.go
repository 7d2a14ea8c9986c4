package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/record"
)

// addition is the new keys of one file or list.
type addition struct {
	origin
	count, hidden int
	// byType has the first keys of each of indicator.Types, or all those of a list.
	byType [4][]numbered
}

// numbered is a record with its place in the order of the files.
type numbered struct {
	record.Record
	order int
}

func (p *page) writeNew() {
	additions := p.additions()
	var names, hashes []*[]numbered
	for _, each := range additions {
		for i, keyType := range indicator.Types {
			switch {
			case each.isList:
			case keyType == indicator.Malware:
				hashes = append(hashes, &each.byType[i])
			default:
				names = append(names, &each.byType[i])
			}
		}
	}
	share(hashes, share(names, p.Limit))

	for _, each := range additions {
		p.title(cmp.Or(p.NewTitle, "New in"), each.name, Count(each.count, "key"))
		shown := slices.Concat(each.byType[:]...)
		slices.SortFunc(shown, func(a, b numbered) int { return cmp.Or(rank(a.Key)-rank(b.Key), a.order-b.order) })
		if each.isList {
			p.line(1, citeRuns(each.name, shown))
			continue
		}
		p.writeKeys(shown)
		p.writeRest(each.hidden, each.count-each.hidden-len(shown))
	}
}

// rank puts hashes last, since a person can judge only a name or an address.
func rank(key indicator.Key) int {
	if key.Type == indicator.Malware {
		return 1
	}
	return 0
}

func (p *page) additions() (all []*addition) {
	if len(p.New) == 0 {
		return nil
	}
	var last *addition
	order := 0
	for each := range p.Batch.Records() {
		if len(p.New) < len(p.Batch.Keys) && !indicator.Contains(p.New, each.Key) {
			continue
		}
		if from := p.originOf(each); last == nil || last.origin != from {
			last = &addition{origin: from}
			all = append(all, last)
		}
		last.count, order = last.count+1, order+1
		switch ofType := &last.byType[slices.Index(indicator.Types, each.Key.Type)]; {
		case !last.isList && p.hides(each.Key):
			last.hidden++
		case last.isList || len(*ofType) < p.Limit:
			*ofType = append(*ofType, numbered{each, order})
		}
	}
	return all
}

// share cuts the groups to limit items in all, evenly, so that a million addresses do not hide one URL. It returns what is left of limit.
func share[T any](groups []*[]T, limit int) int {
	slices.SortStableFunc(groups, func(a, b *[]T) int { return len(*a) - len(*b) })
	for i, group := range groups {
		*group = (*group)[:min(len(*group), limit/(len(groups)-i))]
		limit -= len(*group)
	}
	return limit
}

// Past fewHeadings, headings get lines of their own only if each has keysPerHeading on average. Otherwise they would double the length.
const (
	fewHeadings    = 6
	keysPerHeading = 16
)

func (p *page) writeKeys(keys []numbered) {
	headings, width := 0, 0
	startsGroup := func(i int) bool {
		return i == 0 && keys[i].Heading != "" || i > 0 && keys[i].Heading != keys[i-1].Heading
	}
	for i, each := range keys {
		if width = max(width, len(place(each.Record))); startsGroup(i) {
			headings++
		}
	}
	underHeadings := headings <= max(fewHeadings, len(keys)/keysPerHeading)
	for i, each := range keys {
		heading, words := Text(p.Batch.Shown(each.Heading)), Text(p.Batch.Shown(each.Description()))
		if words == heading {
			words = ""
		}
		switch {
		case !underHeadings && heading != "":
			words = strings.TrimSpace(words + "  (under " + heading + ")")
		case underHeadings && startsGroup(i):
			p.line(1, "under "+cmp.Or(heading, "no heading"))
		}
		if p.NewNote != nil {
			words = strings.TrimSpace(words + "  " + p.NewNote(each.Key))
		}
		p.line(valueDepth, fmt.Sprintf("%-*s  %s  %s", width, place(each.Record), Value(each.Record), words))
	}
}

// citeRuns names a list's elements by index, as in "ips[0] to ips[2], ips[7]". Terraform shows their values, unless they are sensitive.
func citeRuns(list string, elements []numbered) string {
	const mostRuns = 50
	var runs []string
	for len(elements) > 0 && len(runs) < mostRuns {
		length := 1
		for length < len(elements) && elements[length].Line == elements[length-1].Line+1 {
			length++
		}
		run := cite(list, elements[0].Record)
		if length > 1 {
			run += " to " + cite(list, elements[length-1].Record)
		}
		runs, elements = append(runs, run), elements[length:]
	}
	if len(elements) > 0 {
		runs = append(runs, fmt.Sprintf("and %d more", len(elements)))
	}
	return strings.Join(runs, ", ")
}

func cite(list string, element record.Record) string {
	return fmt.Sprintf("%s[%d]", list, element.Line-1)
}
