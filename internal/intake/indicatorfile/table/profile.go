package table

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/finding"
	"terraform-provider-threatintel/internal/intake/indicatorfile/phrase"
)

var threatLink = regexp.MustCompile(`^(download|payload|phishing|malicious|c2)links?$`)

// column is a column's name, and what its first rows hold.
type column struct {
	index int
	// name is as written, and simple is for comparing.
	name, simple string
	label        phrase.Label

	// These count cells: all that are not empty, those with a value, and values of certain kinds.
	filled, values, firm, names, urls, links, articles int
	distinct                                           map[string]bool
	// reverseNames counts the names that spell an address in their row, as 192-0-2-1.isp.example does.
	reverseNames int
	// buried counts the cells with a key inside other text, as in CN=example.com. Only a column named for indicators counts them.
	buried int
	// These count cells that name a kind of value, and a type of key among them.
	kinds, types int
}

func newColumns(header Row, sample []Row) []*column {
	width := min(len(header.Cells), maxColumns)
	if width == 0 {
		width, _ = usualWidth(sample)
	}
	columns := make([]*column, width)
	for i := range columns {
		name := header.cell(i)
		label := phrase.ParseLabel(strings.ReplaceAll(name, " - ", " ")) // A dash in a name starts no remark.
		columns[i] = &column{index: i, name: name, simple: simpleName(name), label: label, distinct: map[string]bool{}}
	}
	for _, row := range sample {
		address := row.cell(slices.IndexFunc(row.Cells, indicator.IsCanonicalIPv4))
		for i, cell := range row.Cells[:min(width, len(row.Cells))] {
			if !row.Comment && !row.Loose && !phrase.IsEmpty(cell) {
				columns[i].observe(cell)
				columns[i].reverseNames += count(strings.Contains(columns[i].simple, "host") && spellsAddress(cell, address))
			}
		}
	}
	return columns
}

func (c *column) observe(cell string) {
	c.filled++
	value, ok := leadingValue(cell)
	if !ok {
		c.buried += count(c.label.Has(phrase.Types|phrase.Threat) && len(keysInside(cell)) > 0)
		if kind := phrase.ParseLabel(cell); kind.Words <= 4 && kind.Topics != 0 && kind.Unknown <= 1 {
			c.kinds++
			c.types += count(kind.Has(phrase.Types))
		}
		return
	}
	isName := value.Key.Type == indicator.URL && !value.Firm
	isLink := isName && strings.Contains(value.Key.Value, "/")
	c.values++
	c.distinct[value.Key.Value] = true
	c.firm += count(value.Firm)
	c.names += count(isName && !isLink)
	c.urls += count(strings.Contains(value.Key.Value, "://"))
	c.links += count(isLink)
	c.articles += count(isLink && (value.Context&finding.Reference != 0 || phrase.IsArticle(value.Key)))
}

// spellsAddress reports whether a name holds the four numbers of an address, in any order.
func spellsAddress(name, address string) bool {
	numbers := strings.FieldsFunc(name, func(r rune) bool { return r < '0' || r > '9' })
	isMissing := func(number string) bool { return !slices.Contains(numbers, number) }
	isName := !strings.ContainsAny(name, ":/") && strings.ContainsFunc(name, unicode.IsLetter)
	return isName && !slices.ContainsFunc(strings.Split(address, "."), isMissing)
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func (c *column) holdsValues() bool { return c.values > 0 && c.values*3 >= c.filled }

func (c *column) holdsTypes() bool {
	return c.types > 0 && c.kinds*2 > c.filled && !c.label.Has(phrase.Note)
}

func (c *column) isFirm() bool { return c.firm*2 > c.values }

// isAboutOthers reports whether the name says that the column holds links, notes, file names, victims or the like.
func (c *column) isAboutOthers() bool {
	switch label := c.label; {
	case slices.Contains(valueNames, c.simple), threatLink.MatchString(c.simple):
		return false
	case label.Has(phrase.Bystander|phrase.OtherHash|phrase.Note) || label.Harmless || label.NotFile:
		return true
	case label.Has(phrase.Reference): // A source address is no source of information.
		return !label.Has(phrase.Address | phrase.Hash | phrase.CVE)
	case label.Has(phrase.Threat) && c.urls*2 > c.filled && c.isFirm() && c.articles == 0: // as in "path on C&C"
		return false
	default:
		return !label.Has(phrase.Types) && (label.Has(phrase.LocalName) || label.Has(phrase.OtherKind|phrase.File) && !c.isFirm())
	}
}

// isHalfPromising reports whether the name promises indicators, though it also speaks of other things or the cells bury them.
func (c *column) isHalfPromising() bool {
	switch label := c.label; {
	case !c.isAboutOthers():
		return !c.holdsValues() && c.buried > 0 && (c.buried+c.values)*3 >= c.filled
	case !c.holdsValues() || label.Has(phrase.OtherHash|phrase.Note) || label.Harmless || label.NotFile:
		return false
	case label.Has(phrase.Reference): // Bare names are no links.
		return label.Has(phrase.Host|phrase.Threat) && c.links == 0
	default:
		return label.Has(phrase.Threat)
	}
}

// isNamedForValues reports whether the name promises indicators, and the cells do not speak against it.
func (c *column) isNamedForValues() bool {
	isPlainType := c.label.IsType() && c.label.Topics&^(phrase.Types|phrase.Filler|phrase.File|phrase.Threat) == 0
	return c.label.Has(phrase.Types|phrase.Threat) && c.holdsValues() || isPlainType && (c.values > 0 || c.filled == 0)
}

func filter(columns []*column, keep func(*column) bool) []*column {
	return slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return !keep(c) })
}

// quoteNames lists columns for a message.
func quoteNames(columns []*column) string {
	const most = 20
	var names []string
	for _, c := range columns[:min(len(columns), most)] {
		names = append(names, indicator.Quote(c.name))
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}
