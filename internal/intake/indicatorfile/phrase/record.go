package phrase

import (
	"regexp"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/finding"
)

var (
	namesCertificate = regexp.MustCompile(`(?i)\b(certificate|cert|x\.?509)s?\b`)
	certificateField = regexp.MustCompile(`(?i)^\W*(subject|issuer)\W.*\b(CN|O|C) ?=`)
)

// record is the lines between two empty ones, which may describe one file as "SHA-256: ...", "Size: ..." and "Note: ..." do.
type record struct {
	// start is the index of its first value.
	start int
	// begun says that it has had a line.
	begun bool
	// context is what it says about its hashes.
	context finding.Context
	// wrapped says that the last line had half of a SHA-256 hash.
	wrapped bool
}

// readRecordLine takes a line that may show the record to be of a certificate, or be its note on a file.
func (c *Collector) readRecordLine(line string) {
	label, note, labelled := strings.Cut(line, ": ")
	switch {
	case !c.record.begun && c.opensCertificate(line, labelled):
		c.record.context = finding.Doubtful
	case c.record.context == finding.Doubtful && namesFile(label):
		c.record.context = 0
	}
	c.record.begun = true
	if labelled && (len(c.found) == 0 || !c.found[0].Stands) && SaysHarmless(note) && ParseLabel(label).Has(Note) {
		c.record.context = finding.Benign
	}
}

func namesFile(label string) bool {
	return !SaysNotFile(label) && (ParseLabel(label).Has(File|Threat) || strings.HasPrefix(strings.ToLower(label), "file"))
}

// opensCertificate is false for "Certificate: Acme Ltd", which tells who signed a file, and for a line with a fingerprint of its own.
func (c *Collector) opensCertificate(line string, labelled bool) bool {
	isDigest := func(value Value) bool {
		return value.Key.Type == indicator.Malware || value.Context&finding.Unsupported != 0
	}
	return !slices.ContainsFunc(c.found, isDigest) &&
		(certificateField.MatchString(line) || !labelled && namesCertificate.MatchString(line) && SaysNotFile(line))
}

// doubtWrappedHash keeps the halves of a SHA-256 hash, which a narrow column has put on two lines, from passing for MD5 hashes.
func (c *Collector) doubtWrappedHash(startsList bool) {
	isOther := func(value Value) bool { return !strings.HasPrefix(value.Key.Value, "MD5:") }
	if len(c.found) == 0 || len(c.found) > 2 || slices.ContainsFunc(c.found, isOther) {
		c.record.wrapped = false
		return
	}
	label, expectsHalf := c.found[0].label, c.record.wrapped || startsList && c.Heading.Algorithm == "SHA256"
	if c.record.wrapped = label.Algorithm == "SHA256" || label.Words == 0 && expectsHalf; c.record.wrapped {
		for i := range c.found {
			c.found[i].Context |= finding.Doubtful
		}
	}
}

// StartTable ends the record above a table, unless that is only a note which clears the table's file.
func (c *Collector) StartTable() {
	if c.record.context != finding.Benign || c.record.start < len(c.Document.Values) {
		c.endRecord()
	}
}

// endRecord takes an empty line. It gives the record's hashes its context,
// unless two of one algorithm show that they are of several files.
func (c *Collector) endRecord() {
	values, context := c.Document.Values[c.record.start:], c.record.context
	if c.record = (record{start: len(c.Document.Values)}); context == 0 {
		return
	}
	var hashes []*finding.Value
	for i, value := range values {
		if value.Key.Type != indicator.Malware {
			continue
		}
		if slices.ContainsFunc(hashes, func(other *finding.Value) bool { return len(other.Key.Value) == len(value.Key.Value) }) {
			return
		}
		hashes = append(hashes, &values[i])
	}
	for _, hash := range hashes {
		hash.Context |= context
	}
}
