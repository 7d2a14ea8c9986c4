package table

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/intake/vocabulary"
)

var (
	sourceSide      = regexp.MustCompile(`^(src|source|client|local)`)
	destinationSide = regexp.MustCompile(`^(dst|dest|server|remote)`)
)

// layout is what each column of a table is for.
type layout struct {
	header  Row
	columns []*column
	// read are the columns of indicators. Those aside may hold some too, so their keys are reported as standing aside.
	read, aside []*column
	// kind is the column that gives each row's type, or nil.
	kind *column
	// lastType is that of the nearest row above that has one.
	lastType string
	context  []contextColumn
	isMISP   bool
}

// newLayout chooses the columns by their names and by the first rows. header has no cells if the table has none.
func newLayout(header Row, sample []Row, wanted []string) (*layout, error) {
	if len(header.Cells) > maxColumns && strings.Join(header.Cells[maxColumns:], "") != "" {
		return nil, fmt.Errorf("the header has more than %d columns; remove those that hold no indicators", maxColumns)
	}
	l := &layout{header: header, columns: newColumns(header, sample)}
	l.read = filter(l.columns, func(c *column) bool { return c.name != "" && slices.Contains(wanted, c.simple) })
	var err error
	if len(header.Cells) == 0 {
		l.chooseByContent()
	} else if len(l.read) == 0 {
		err = l.chooseByName()
	}
	if err == nil && len(l.read) == 1 {
		err = l.chooseKind()
	}
	// With no column to read, one that holds values is named in an error instead.
	l.aside = filter(l.aside, func(c *column) bool { return !slices.Contains(l.read, c) && (len(l.read) > 0 || c.values == 0) })
	l.context = l.findContext()
	l.isMISP = l.kind != nil && l.column("toids") != nil && l.column("category") != nil && l.column("uuid", "eventid") != nil
	return l, err
}

func ambiguous(candidates []*column) error {
	return fmt.Errorf("the columns %s could each be the one to read; name those that hold indicators in the columns argument",
		quoteColumns(candidates))
}

func (l *layout) chooseByName() error {
	// A table with a value column, or else a column of STIX patterns, is read by that column alone.
	named := filter(l.columns, func(c *column) bool { return slices.Contains(valueNames, c.simple) && c.flags*2 <= c.filled })
	if l.read = filter(named, func(c *column) bool { return c.values > 0 }); len(l.read) == 0 {
		l.read = filter(l.columns, (*column).holdsPatterns)
	}
	if len(l.read) > 1 {
		return ambiguous(l.read)
	} else if len(l.read) == 1 {
		return nil
	}

	l.aside = filter(l.columns, (*column).mayHoldIndicators)
	open := filter(l.columns, func(c *column) bool { return !c.isAboutOthers() })
	typed := filter(open, (*column).isNamedForValues)
	others := filter(open, func(c *column) bool { return c.holdsValues() && !c.isNamedForValues() })
	kinds := filter(l.columns, (*column).holdsTypes)
	named = filter(named, func(c *column) bool { return !c.holdsTypes() })
	switch {
	case len(named) > 0 && (named[0].filled == 0 || len(typed) == 0 && (len(others) == 0 || l.column(typeNames...) != nil)):
		l.read = named[len(named)-1:] // Its first rows happen to be of other kinds.
	case len(typed) > 0:
		l.read = slices.Concat(typed, filter(others, (*column).isDeliberate))
		return l.checkTypedColumns()
	case len(others) > 1 && slices.ContainsFunc(others, func(c *column) bool { return !c.isDeliberate() }):
		return ambiguous(others)
	case len(others) == 0 && len(kinds) > 0:
		// Most rows are of other kinds, such as paths, so only those with a type of key tell.
		if l.read = filter(open, func(c *column) bool { return c.values*2 > kinds[0].types }); len(l.read) > 1 {
			return ambiguous(l.read)
		}
	default:
		l.read = others
	}
	return nil
}

// column returns the first column with one of these simplified names, or nil.
func (l *layout) column(names ...string) *column {
	return at(l.columns, slices.IndexFunc(l.columns, func(c *column) bool { return slices.Contains(names, c.simple) }))
}

// checkTypedColumns looks for columns whose names promise too much.
func (l *layout) checkTypedColumns() error {
	// Links to reports, reverse DNS names and variants of a column only tell about the row's other values.
	isLookup := l.read[0].Has(vocabulary.Address) && l.column("isp") != nil
	if rest := filter(l.read, func(c *column) bool {
		isOfProvider := c.reverseNames*10 > c.names || isLookup && c.names > 0
		return c.Has(vocabulary.Threat) || c.articles*2 <= c.values && !isOfProvider && !slices.ContainsFunc(l.read, c.isVariantOf)
	}); len(rest) > 0 {
		l.read = rest
	}
	// In a log of connections one side is the victim, and the names do not say which.
	sources := filter(l.read, func(c *column) bool { return sourceSide.MatchString(c.simple) })
	destinations := filter(l.read, func(c *column) bool { return destinationSide.MatchString(c.simple) })
	if len(sources) > 0 && len(destinations) > 0 {
		return ambiguous(append(sources, destinations...))
	}
	return nil
}

// chooseByContent reads the first column of values, and later ones unless they could be sources, brands or links to reports.
func (l *layout) chooseByContent() {
	l.aside = l.columns
	for _, c := range filter(l.columns, (*column).holdsValues) {
		isRepetitive := len(c.distinct)*2 <= c.values
		if len(l.read) == 0 || c.isDeliberate() || c.links == 0 && (c.names == 0 || !isRepetitive && l.read[0].names == 0) {
			l.read = append(l.read, c)
		}
	}
}

func (l *layout) chooseKind() error {
	open := filter(l.columns, func(c *column) bool { return c != l.read[0] })
	for _, name := range typeNames {
		rivals := filter(open, func(c *column) bool { return c.simple == name })
		if len(rivals) > 1 {
			return fmt.Errorf("the columns %s could each give the type; rename one of them", quoteColumns(rivals))
		}
		// Beside a column that is named for its type, a "type" that names none is that of the file or the threat.
		if len(rivals) == 1 && (rivals[0].types > 0 || !l.read[0].Has(vocabulary.Types)) {
			l.kind = rivals[0]
			return nil
		}
	}
	if !l.read[0].Has(vocabulary.Types) {
		l.kind = at(filter(open, (*column).holdsTypes), 0)
	}
	return nil
}
