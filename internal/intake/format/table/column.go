package table

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/intake/scan"
	"terraform-provider-threatintel/internal/intake/vocabulary"
)

var (
	threatLink  = regexp.MustCompile(`^(download|payload|phishing|malicious|c2)links?$`)
	eventSide   = strings.NewReplacer("source.", "src.", "source ip", "src ip", "source fqdn", "src fqdn")
	rangeEnd    = regexp.MustCompile(`^(ip|range)?(end|last|to|stop)(ip|addr(ess)?|ipaddress)?$`)
	stixPattern = regexp.MustCompile(`^\(*\[[a-z\d-]+:\S+ ?(=|IN|LIKE|MATCHES).*\]`)
	dayFirst    = regexp.MustCompile(`^(1[3-9]|[23]\d)/\d\d?/`)
	monthFirst  = regexp.MustCompile(`^\d\d?/(1[3-9]|[23]\d)/`)
)

// column is a column's name, and what its first rows hold.
type column struct {
	index int
	// name is as written, and simple is for comparing.
	name, simple string
	vocabulary.Meaning
	// These say that it is named like "end_ip", and like "TLP".
	endsRange, namesColour bool

	// These count cells: all that are not empty, those with a value, and values of certain kinds.
	filled, values, deliberate, names, links, articles int
	distinct                                           map[string]bool
	// reverseNames counts the names that spell an address in their row, as 192-0-2-1.isp.example does.
	reverseNames int
	// These count the cells with no value that name a kind of value, a type of key among them, or hold something else.
	kinds, types, flags, verdicts, patterns int
	// These count the dates with slashes that can be read in only one order.
	dayFirst, monthFirst int
}

func newColumns(header Row, sample []Row) []*column {
	width := min(len(header.Cells), maxColumns)
	if width == 0 {
		width, _ = usualWidth(sample)
	}
	columns := make([]*column, width)
	for i := range columns {
		name := record.Brief(header.cell(i))
		// In the dotted names of event logs, "source" is a side of a connection, and no source of information.
		meaning := vocabulary.Read(eventSide.Replace(name))
		columns[i] = &column{index: i, name: name, simple: vocabulary.Simplify(name), Meaning: meaning, distinct: map[string]bool{}}
		columns[i].endsRange, columns[i].namesColour = rangeEnd.MatchString(columns[i].simple), tlp.NamesColour(name)
	}
	for _, row := range sample {
		address := row.cell(slices.IndexFunc(row.Cells, indicator.IsCanonicalIPv4))
		for i, cell := range row.Cells[:min(width, len(row.Cells))] {
			if !row.Comment && !row.Loose && !scan.IsEmpty(cell) {
				columns[i].observe(cell)
				columns[i].reverseNames += count(strings.Contains(columns[i].simple, "host") && spellsAddress(cell, address))
			}
		}
	}
	return columns
}

func (c *column) observe(cell string) {
	c.filled++
	c.patterns += count(stixPattern.MatchString(cell))
	value, ok := leadingValue(cell)
	if !ok {
		c.flags += count(vocabulary.IsYes(cell) || vocabulary.IsNo(cell))
		c.verdicts += count(len(cell) <= maxNameSize/2 && (vocabulary.SaysHarmless(cell) || vocabulary.SaysNotFile(cell)))
		c.dayFirst, c.monthFirst = c.dayFirst+count(dayFirst.MatchString(cell)), c.monthFirst+count(monthFirst.MatchString(cell))
		if kind := vocabulary.Read(cell); kind.Words <= 4 && kind.Topics != 0 && kind.Unknown <= 1 {
			c.kinds, c.types = c.kinds+1, c.types+count(kind.Has(vocabulary.Types))
		}
		return
	}
	isName := value.Key.Type == indicator.URL && !scan.IsDeliberate(value)
	isLink := isName && strings.Contains(value.Key.Value, "/")
	c.values++
	c.distinct[value.Key.Value] = true
	c.deliberate += count(scan.IsDeliberate(value))
	c.names += count(isName && !isLink)
	c.links += count(isLink)
	c.articles += count(isLink && (value.Key.Host().IsLookupSite() || vocabulary.IsArticle(value.Key)))
}

// spellsAddress reports whether a name holds the four numbers of an address, in any order.
func spellsAddress(name, address string) bool {
	numbers := strings.FieldsFunc(name, func(r rune) bool { return r < '0' || r > '9' })
	isMissing := func(number string) bool { return !slices.Contains(numbers, number) }
	isName := !strings.ContainsAny(name, ":/") && strings.ContainsFunc(name, unicode.IsLetter)
	return isName && !slices.ContainsFunc(strings.Split(address, "."), isMissing)
}

func (c *column) holdsValues() bool { return c.values > 0 && c.values*3 >= c.filled }
func (c *column) holdsPatterns() bool {
	return c.patterns*2 > c.filled || c.patterns > 0 && c.simple == "pattern"
}
func (c *column) isDeliberate() bool { return c.deliberate*2 > c.values }

func (c *column) holdsTypes() bool {
	return c.types > 0 && c.kinds*2 > c.filled && !c.Has(vocabulary.Note)
}

// isAboutOthers reports whether the name says that the column holds links, notes, file names, victims or the like.
func (c *column) isAboutOthers() bool {
	switch {
	case slices.Contains(valueNames, c.simple), threatLink.MatchString(c.simple):
		return false
	case c.Has(vocabulary.Victim | vocabulary.Bystander | vocabulary.Fingerprint | vocabulary.Note), c.isCleared():
		return true
	case c.Has(vocabulary.Reference): // A source address is no source of information.
		return !c.Has(vocabulary.Address | vocabulary.Hash | vocabulary.CVE)
	case c.Has(vocabulary.Threat) && c.isDeliberate() && c.holdsValues(): // as in "path on C&C"
		return false
	}
	isOfOtherKind := c.Has(vocabulary.OtherKind|vocabulary.File) && !c.isDeliberate()
	// Many services make the id of a record with a hash function.
	return !c.Has(vocabulary.Types) && (c.Has(vocabulary.LocalName) || isOfOtherKind || vocabulary.NamesSecret(c.name))
}

// isVariantOf reports whether the name is that of a plain column and more, as "overlay md5" and "e-mail domain" are.
func (c *column) isVariantOf(plain *column) bool {
	isQualified := func(c *column) bool { return c.Unknown > 0 || c.Has(vocabulary.OtherKind|vocabulary.LocalName) }
	isSameType := c.Topics&vocabulary.Types == plain.Topics&vocabulary.Types && c.Has(vocabulary.Hash|vocabulary.Host)
	isDefanged := c.Has(vocabulary.Host) && c.isDeliberate()
	isAlike := (c.links > 0) == (plain.links > 0)
	return isSameType && isAlike && !isDefanged && !c.Has(vocabulary.Threat) && isQualified(c) && !isQualified(plain) && plain.values > 0
}

// isCleared reports whether the name is like "Legitimate domain" or "Certificate SHA-1".
func (c *column) isCleared() bool {
	name := strings.ReplaceAll(c.name, " - ", " ") // A dash in a name starts no remark.
	return vocabulary.SaysHarmless(name) || vocabulary.SaysNotFile(name)
}

// mayHoldIndicators reports whether the name promises indicators, though it may also speak of other things.
func (c *column) mayHoldIndicators() bool {
	if !c.isAboutOthers() {
		return c.Has(vocabulary.Types|vocabulary.Threat) || c.holdsValues() || c.name == ""
	}
	isOfNames := c.Has(vocabulary.Reference) && c.Has(vocabulary.Host) && c.articles*2 <= c.values && c.links == 0 // Bare names are no links.
	return c.holdsValues() && !c.Has(vocabulary.Fingerprint|vocabulary.Note) && !c.isCleared() && (isOfNames || c.Has(vocabulary.Threat))
}

// isNamedForValues reports whether the name promises indicators, and the cells do not speak against it.
func (c *column) isNamedForValues() bool {
	isPlainType := c.IsType() && !c.Has(vocabulary.LocalName|vocabulary.OtherKind)
	return c.Has(vocabulary.Types|vocabulary.Threat) && c.holdsValues() || isPlainType && (c.values > 0 || c.filled == 0)
}

func filter(columns []*column, keep func(*column) bool) []*column {
	return slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return !keep(c) })
}

func quoteColumns(columns []*column) string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.name
	}
	return QuoteNames(names)
}

// QuoteNames lists the names of columns for a message. A row that was taken for a header may hold secrets.
func QuoteNames(names []string) string {
	const most = 20
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, indicator.Quote(record.MaskText(name)))
	}
	if last := len(quoted) - 1; last > 0 {
		return strings.Join(quoted[:last], ", ") + " and " + quoted[last]
	}
	return strings.Join(quoted, "")
}
