// Package record is what every format reports, and what every writer receives: a value with all that its file says about it.
// Formats judge nothing. The rules of package intake decide which values become keys.
package record

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/vocabulary"
)

// Brief cuts a file's words to what a record keeps, since a million values may share them.
// It drops a word that it cuts, so that a URL's password is never parted from the @ by which it is found and masked.
func Brief(text string) string {
	const longest = 2000
	if len(text) > longest {
		return text[:strings.LastIndexAny(text[:longest], " \t\r\n")+1] + "..."
	}
	return text
}

// Record is one occurrence of a value. It is small, since a file can hold millions.
type Record struct {
	// Key has no Type if the text cannot be a key. Its Value is then the text as written.
	Key indicator.Key
	// Line is a workbook's row too. For a value from a list in the configuration, it is the index plus one.
	Line  int32
	Facts Facts
	// Context is never nil in a Document. Records share it, so it is copied to be changed.
	*Context
}

// Context is what a file says about a value, in its own words.
type Context struct {
	// Source is the path or the name that the configuration gives, and Part the name of a file inside it. Package intake fills them in.
	Source, Part string
	// Place stands before the line's number in messages, as `sheet "IOCs", cell B` does. The cells of a column can thus share a context.
	Place string

	// Heading is the nearest heading, or the title of an event or a sheet. Above has the higher ones, a line each, nearest first.
	Heading, Above string
	// Label is the words before the value, or the name of its column. Type is the type that its row gives.
	Label, Type string
	// Remark is the words after the value, or its description or comment. Name is what the file calls it.
	Remark, Name string
	// Tags are its verdicts, labels and tags, a line each.
	Tags string

	// TLP is the marking of the value's own row or object. Package intake raises it to those that cover the file.
	TLP tlp.Level
	// Unresolved says that the value has a marking whose definition is missing.
	Unresolved bool
	// Confidence is from 0 to 100, if Rated.
	Rated      bool
	Confidence uint8
	// ValidUntil is the first instant at which the value is no longer valid, or zero.
	ValidUntil time.Time

	// Refusal says why the text is no key.
	Refusal *indicator.Error
}

// IsKey reports whether the service could take the value.
func (r Record) IsKey() bool { return r.Key.Type != "" }

// Kind is ipv4, ipv6, domain, url, md5, sha1, sha256 or cve. It is empty for text that is no key.
func (r Record) Kind() string { return r.Key.Kind() }

// Text is the value as it may be shown, with secrets and personal data masked.
func (r Record) Text() string { return Masked(r.Key) }

// Where says where the value stands, for a message.
func (r Record) Where() string {
	place := fmt.Sprint(cmp.Or(r.Place, "line "), r.Line)
	if r.Part != "" {
		return indicator.Quote(r.Part) + ", " + place
	}
	return place
}

// Description is the file's own words about the value, with secrets masked. It may be long, and hold control characters.
func (r Record) Description() string {
	words := cmp.Or(r.Remark, r.Name)
	for _, each := range []string{r.Label, r.Heading, r.Above} {
		if nearest, _, _ := strings.Cut(each, "\n"); words == "" && !vocabulary.Read(nearest).IsOnlyType() {
			words = nearest
		}
	}
	return MaskText(strings.ToValidUTF8(words, "\ufffd"))
}
