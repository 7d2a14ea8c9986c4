package phrase

import (
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/finding"
)

const (
	// manyDomains is how many sure domains make a file a list of domains, in which update.zip is one too.
	manyDomains = 20
	// fewLinks is the most plain links that a file may have for one of them to pass for the report that the file goes with.
	fewLinks = 3
)

// Collector gathers the values of a file, and keeps track of its headings.
type Collector struct {
	Setting
	Document finding.Document
	// Standing counts the values that are not inside a sentence.
	Standing int

	found []Value
	headingScope
	section section
	record  record
	// Finish decides by these counts what to make of the values at these indexes.
	domains, fileNames, defanged int
	maybeDomains, plainLinks     []int
}

// Line reads a trimmed line of a list or of prose. A line with no value may be a heading, and an empty one ends a heading's reach.
func (c *Collector) Line(number int, line string) {
	if line == "" {
		c.endRecord()
		c.endBlock()
		return
	}
	c.resumeHeading(line)
	c.found = c.Read(c.found[:0], line)
	c.doubtWrappedHash(!c.underHeading)
	c.readRecordLine(line)
	if len(c.found) > 0 && !c.underHeading {
		c.underHeading = true
		if label, _, labelled := strings.Cut(line, ": "); labelled {
			c.firstLabel = label + ": "
		}
	}
	for _, value := range c.found {
		if value.Stands && !value.Firm && value.Key.Type == indicator.URL && !c.Prose {
			c.notePlainLink(value)
		}
		c.Add(number, value)
	}
	if len(c.found) == 0 && !labelledText.MatchString(line) {
		c.SetHeading(line)
	}
}

// PlainAddress is a shortcut for Line that allocates nothing. It takes only what most lines of the largest lists are:
// an address as its key spells it, under no heading that speaks against it.
func (c *Collector) PlainAddress(number int, line string) (taken bool) {
	if c.Heading.Has(Bystander) || c.Heading.Harmless || !indicator.IsCanonicalIPv4(line) {
		return false
	}
	c.Document.Values = append(c.Document.Values, finding.Of(indicator.Key{Type: indicator.IP, Value: line}, number))
	c.Standing++
	c.underHeading = true
	return true
}

// Add records a value.
func (c *Collector) Add(line int, value Value) {
	value.Line = finding.Of(value.Key, line).Line
	c.Document.Values = append(c.Document.Values, value.Value)
	if value.Key.Type == indicator.IP {
		c.joinRange()
	}
	if value.Stands {
		c.Standing++
	}
	switch {
	case value.Key.Type == indicator.URL && value.Context == 0 && !strings.Contains(value.Key.Value, "/"):
		c.domains++
	case value.Context == finding.Doubtful && value.Stands && MayBeDomain(value.Key) && !c.Heading.Has(LocalName) && value.label.Words == 0:
		c.maybeDomains = append(c.maybeDomains, len(c.Document.Values)-1)
	case value.Context == finding.Doubtful && value.Stands:
		c.fileNames++
	}
	if value.Firm && value.Key.Type != indicator.Malware {
		c.defanged++
	}
}

// joinRange makes one value of the last two if they are the ends of a block on one line, or its start and its mask.
func (c *Collector) joinRange() {
	values := c.Document.Values
	if len(values) < 2 {
		return
	}
	first, last := &values[len(values)-2], &values[len(values)-1]
	if first.Line == last.Line && first.Key.Type == indicator.IP && strings.HasSuffix(first.Key.Value, ".0") &&
		(strings.HasSuffix(last.Key.Value, ".255") || strings.HasPrefix(last.Key.Value, "255.")) {
		refusal := &indicator.Error{Text: first.Key.Value + " " + last.Key.Value, Reason: isRange}
		*first = finding.Refused(refusal, int(first.Line), finding.Unsupported)
		*last = *first
	}
}

// notePlainLink remembers an unlabelled link, which Finish may take for that of the file's report.
func (c *Collector) notePlainLink(value Value) {
	if value.Context == 0 && value.label.Words == 0 && !c.Heading.Has(Host) && len(c.plainLinks) <= fewLinks &&
		strings.HasPrefix(value.Key.Value, "http") && strings.Contains(value.Key.Value, "://") {
		c.plainLinks = append(c.plainLinks, len(c.Document.Values))
	}
}

// Finish settles what only the whole file can tell, and returns the document.
func (c *Collector) Finish() finding.Document {
	c.endRecord()
	values := c.Document.Values
	if c.domains >= manyDomains*(c.fileNames+1) && c.domains >= len(c.maybeDomains)*manyDomains/2 {
		for _, i := range c.maybeDomains {
			values[i].Context &^= finding.Doubtful
		}
	}
	if len(c.plainLinks) <= fewLinks && len(values) > len(c.plainLinks) {
		for _, i := range c.plainLinks {
			isAtTop := !slices.ContainsFunc(values[:i], func(v finding.Value) bool { return v.Context == 0 })
			if IsArticle(values[i].Key) && (isAtTop || c.defanged > len(c.plainLinks)) {
				values[i].Context |= finding.Reference
			}
		}
	}
	c.Document.Notes = slices.Compact(slices.Sorted(slices.Values(c.Document.Notes)))
	return c.Document
}
