package table

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/intake/indicatorfile/phrase"
)

var (
	sourceSide      = regexp.MustCompile(`^(src|source|client|local)`)
	destinationSide = regexp.MustCompile(`^(dst|dest|server|remote)`)
)

// layout is what each column of a table is for.
type layout struct {
	header  Row
	columns []*column
	// read are the columns that give keys. unsure ones hold values too, but nothing says that those are indicators.
	read, unsure []*column
	// doubted ones are not read although their names promise indicators. Any key in their text is shown.
	doubted []*column
	// kind is the column that gives each row's type, or nil.
	kind    *column
	context contextColumns
	isMISP  bool
	// hasOtherHashes says that some column is named for certificates or other fingerprints.
	hasOtherHashes bool
}

// newLayout chooses the columns by their names and by the first rows. header has no cells if the table has none.
func newLayout(header Row, sample []Row, wanted []string) (*layout, error) {
	if len(header.Cells) > maxColumns && strings.Join(header.Cells[maxColumns:], "") != "" {
		return nil, fmt.Errorf("the header has more than %d columns; remove those that hold no indicators", maxColumns)
	}
	l := &layout{header: header, columns: newColumns(header, sample)}
	var err error
	switch {
	case len(header.Cells) == 0:
		l.chooseByContent()
	case len(wanted) > 0:
		l.read = filter(l.columns, func(c *column) bool { return slices.Contains(wanted, phrase.Simplify(c.name)) })
	default:
		err = l.chooseByName()
	}
	if err == nil && len(l.read) == 1 {
		err = l.chooseKind()
	}
	// With no column to read, one that holds values is named in an error instead.
	l.doubted = filter(l.doubted, func(c *column) bool { return !l.reads(c.index) && (len(l.read) > 0 || !c.holdsValues()) })
	l.context = findContext(l.columns, l.read)
	l.hasOtherHashes = slices.ContainsFunc(l.columns, func(c *column) bool { return c.label.NotFile })
	l.isMISP = l.hasColumn("toids") && l.hasColumn("category") && l.hasColumn("uuid", "eventid")
	return l, err
}

func ambiguous(candidates []*column) error {
	return fmt.Errorf("the columns %s could each be the one to read; name those that hold indicators in the columns argument",
		quoteNames(candidates))
}

func (l *layout) chooseByName() error {
	// A table with a value column is read by that column alone.
	named := filter(l.columns, func(c *column) bool { return slices.Contains(valueNames, c.simple) })
	if l.read = filter(named, func(c *column) bool { return c.values > 0 }); len(l.read) > 1 {
		return ambiguous(l.read)
	} else if len(l.read) == 1 {
		return nil
	}

	open := filter(l.columns, func(c *column) bool { return !c.isAboutOthers() })
	l.doubted = filter(l.columns, (*column).isHalfPromising)
	typed := filter(open, (*column).isNamedForValues)
	others := filter(open, func(c *column) bool { return c.holdsValues() && !c.isNamedForValues() })
	kinds := filter(l.columns, (*column).holdsTypes)
	named = filter(named, func(c *column) bool { return !c.holdsTypes() })
	switch {
	case len(named) > 0 && (named[0].filled == 0 || len(typed) == 0 && (len(others) == 0 || l.hasColumn(typeNames...))):
		l.read = named[len(named)-1:] // Its first rows happen to be of other kinds.
	case len(typed) > 0:
		l.read = slices.Concat(typed, filter(others, (*column).isFirm))
		l.unsure = filter(others, func(c *column) bool { return !c.isFirm() })
		return l.checkTypedColumns()
	case len(others) > 1 && slices.ContainsFunc(others, func(c *column) bool { return !c.isFirm() }):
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

func (l *layout) hasColumn(names ...string) bool {
	return slices.ContainsFunc(l.columns, func(c *column) bool { return slices.Contains(names, c.simple) })
}

// checkTypedColumns looks for columns whose names promise too much.
func (l *layout) checkTypedColumns() error {
	isPlainHost := func(c *column) bool {
		return c.label.Has(phrase.Host) && !c.label.Has(phrase.OtherKind) && c.values > 0
	}
	hasPlainHost := slices.ContainsFunc(l.read, isPlainHost)
	// Links to reports, reverse DNS names, and an "e-mail domain" beside a "domain" only tell about the row's other values.
	isAside := func(c *column) bool {
		isQualified := hasPlainHost && c.label.Has(phrase.Host) && c.label.Has(phrase.OtherKind) && c.names*2 > c.values
		return (c.articles*2 > c.values || c.reverseNames*10 > c.names || isQualified) && !c.label.Has(phrase.Threat)
	}
	if rest := slices.DeleteFunc(slices.Clone(l.read), isAside); len(rest) > 0 {
		l.read, l.unsure = rest, append(l.unsure, filter(l.read, isAside)...)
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
	for _, c := range l.columns {
		isRepetitive := c.values >= 4 && len(c.distinct)*2 <= c.values
		switch {
		case !c.holdsValues():
			l.unsure = append(l.unsure, c)
		case len(l.read) == 0, c.isFirm(), c.links == 0 && (c.names == 0 || !isRepetitive && l.read[0].names == 0):
			l.read = append(l.read, c)
		default:
			l.unsure = append(l.unsure, c)
		}
	}
}

func (l *layout) chooseKind() error {
	open := filter(l.columns, func(c *column) bool { return c != l.read[0] })
	for _, name := range typeNames {
		rivals := filter(open, func(c *column) bool { return c.simple == name })
		if len(rivals) > 1 {
			return fmt.Errorf("the columns %s could each give the type; rename one of them", quoteNames(rivals))
		}
		// Beside a column that is named for its type, a "type" that names none is that of the file or the threat.
		if len(rivals) == 1 && (rivals[0].types > 0 || !l.read[0].label.Has(phrase.Types)) {
			l.kind = rivals[0]
			return nil
		}
	}
	if kinds := filter(open, (*column).holdsTypes); len(kinds) > 0 && !l.read[0].label.Has(phrase.Types) {
		l.kind = kinds[0]
	}
	return nil
}

func (l *layout) reads(index int) bool {
	return slices.ContainsFunc(l.read, func(c *column) bool { return c.index == index })
}
