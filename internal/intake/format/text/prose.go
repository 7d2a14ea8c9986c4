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

	webPageStart  = regexp.MustCompile(`(?i)^\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body|table)\b`)
	fragmentStart = regexp.MustCompile(`(?i)^\s*<(!--|(div|p|h\d|[uo]l|li|t[rd]|tbody|span|section|article|main|meta|pre)[\s>])`)
	inlineTag     = regexp.MustCompile(`^(a|b|i|u|em|strong|span|font|code|tt|wbr|mark|small|td|th|s|del|strike)$`)
)

// IsWebPage reports whether text starts as HTML does.
func IsWebPage(text []byte) bool { return webPageStart.Match(text) }

// isFragment reports whether text is a piece of a web page. Markdown may start with a tag too, but rarely ends with one as well.
func isFragment(text string) bool {
	return fragmentStart.MatchString(text) && strings.HasSuffix(strings.TrimSpace(text), ">")
}

// ParseProse reads running text, or a web page. Its first line has this number in its file.
func ParseProse(text []byte, isHTML bool, firstLine int) *record.Document {
	r := &outline.Reader{Document: &record.Document{Format: "text"}, Prose: true}
	if start := (cursor{textcode.UnixLines(string(text)), firstLine}); isHTML || IsWebPage(text) || isFragment(start.rest) {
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
	// A block ends only when more text follows in the same cell, so that a row whose cells hold paragraphs stays one line.
	ended := false
	flush := func() {
		if text := block.String(); strings.TrimSpace(text) != "" {
			readText(r, cursor{text, blockLine})
		}
		block.Reset()
	}
	defer flush()
	for tokens := html.NewTokenizer(strings.NewReader(page.rest)); tokens.Next() != html.ErrorToken; {
		lineEnds := strings.Count(string(tokens.Raw()), "\n")
		token := tokens.Token()
		write := func(text string) {
			if ended && !strings.HasSuffix(block.String(), "\t") || block.Len() == 0 {
				flush()
				blockLine = line
			}
			block.WriteString(text)
			ended = false
		}
		switch {
		case token.Type == html.TextToken && !hidden && strings.TrimSpace(token.Data) != "":
			write(token.Data)
		case token.Type == html.TextToken && !hidden && !ended && !strings.HasSuffix(block.String(), "\t"):
			write(token.Data) // the space between two words
		case token.Data == "tr" || token.Data == "table":
			flush()
		case token.Type == html.CommentToken:
			r.TLP = max(r.TLP, scan.Marking(token.Data))
		case token.Data == "td" || token.Data == "th":
			ended = false
			write("\t")
		case token.Data == "s" || token.Data == "del" || token.Data == "strike":
			write("~~")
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
			hidden, ended = token.Type == html.StartTagToken && (token.Data == "script" || token.Data == "style"), true
		}
	}
}
