package text

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"terraform-provider-threatintel/internal/base/textcode"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/format/outline"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/intake/scan"
)

const (
	eastAsianLetter      = `([\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}])`
	firstEastAsianLetter = '\u3041'
)

var (
	scriptStarts = regexp.MustCompile(`([a-zA-Z\d])` + eastAsianLetter)
	scriptEnds   = regexp.MustCompile(eastAsianLetter + `([a-zA-Z\d])`)

	webPageStart = regexp.MustCompile(`(?i)^\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body|table)\b`)
	inlineTag    = regexp.MustCompile(`^(a|b|i|u|em|strong|span|font|code|tt|wbr|mark|small|td|th|s|del|strike)$`)
)

// IsWebPage reports whether text starts as HTML does.
func IsWebPage(text []byte) bool { return webPageStart.Match(text) }

// ParseProse reads running text, or a web page. Its first line has this number in its file.
func ParseProse(text []byte, isHTML bool, firstLine int) *record.Document {
	r := &outline.Reader{Document: &record.Document{Format: "text"}, Prose: true}
	if start := (cursor{textcode.UnixLines(string(text)), firstLine}); isHTML || IsWebPage(text) {
		readWebPage(r, start)
	} else {
		readText(r, start)
	}
	r.Finish()
	return r.Document
}

func readText(r *outline.Reader, at cursor) {
	for ; !at.done() && !r.IsOverweight(); at = at.next() {
		line := at.line()
		// Some languages put no space between a value and the words around it.
		if strings.ContainsFunc(line, func(r rune) bool { return r >= firstEastAsianLetter }) {
			line = scriptEnds.ReplaceAllString(scriptStarts.ReplaceAllString(line, "$1 $2"), "$1 $2")
		}
		r.TLP = max(r.TLP, markingAt(at))
		r.Line(at.number, line, "")
	}
}

// readWebPage reads the text that a browser would show, block by block, the targets of links, and the markings in attributes.
func readWebPage(r *outline.Reader, page cursor) {
	var block strings.Builder
	line, blockLine, hidden := page.number, page.number, false
	flush := func() {
		if text := block.String(); strings.TrimSpace(text) != "" {
			readText(r, cursor{text, blockLine})
		}
		block.Reset()
		blockLine = line
	}
	defer flush()
	for tokens := html.NewTokenizer(strings.NewReader(page.rest)); tokens.Next() != html.ErrorToken; {
		lineEnds := strings.Count(string(tokens.Raw()), "\n")
		token := tokens.Token()
		switch {
		case token.Type == html.TextToken && !hidden:
			block.WriteString(token.Data)
		case token.Type == html.CommentToken:
			r.TLP = max(r.TLP, scan.Marking(token.Data))
		case token.Data == "td" || token.Data == "th":
			block.WriteByte('\t')
		case token.Data == "s" || token.Data == "del" || token.Data == "strike":
			block.WriteString("~~")
		}
		for _, attribute := range token.Attr {
			if attribute.Key != "href" {
				r.TLP = max(r.TLP, scan.Marking(attribute.Val))
			} else if token.Data == "a" && strings.Contains(attribute.Val, "//") {
				for _, each := range scan.Line(nil, indicator.Trim(attribute.Val), true) {
					r.Document.Add(line, each.With(record.LinkTarget|record.InProse), record.Context{})
				}
			}
		}
		if line += lineEnds; token.Type != html.TextToken && !inlineTag.MatchString(token.Data) {
			hidden = token.Type == html.StartTagToken && (token.Data == "script" || token.Data == "style")
			flush()
		}
	}
}
