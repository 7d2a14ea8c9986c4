package indicatorfile

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"terraform-provider-threatintel/internal/base/textcode"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/finding"
	"terraform-provider-threatintel/internal/intake/indicatorfile/phrase"
)

const (
	eastAsianLetter      = `([\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}])`
	firstEastAsianLetter = '\u3041'
)

var (
	scriptStarts = regexp.MustCompile(`([a-zA-Z\d])` + eastAsianLetter)
	scriptEnds   = regexp.MustCompile(eastAsianLetter + `([a-zA-Z\d])`)

	webPageStart = regexp.MustCompile(`(?i)^\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body)\b`)
	inlineTag    = regexp.MustCompile(`^(a|b|i|u|em|strong|span|font|code|tt|wbr|mark|small)$`)
)

// readProse reads running text: an advisory, a web page or an e-mail.
func readProse(f file) (finding.Document, error) {
	c := &phrase.Collector{Setting: phrase.Setting{Prose: true}, Document: finding.Document{Format: "text"}}
	switch text := textcode.UnixLines(string(f.text)); {
	case isMail(f):
		if err := readMail(c, text); err != nil {
			return finding.Document{}, err
		}
	case isWebPage(text):
		readWebPage(c, text, 1)
	default:
		readText(c, text, 1)
	}
	return c.Finish(), nil
}

// readText reads text whose first line has this number in its file.
func readText(c *phrase.Collector, text string, firstLine int) {
	c.Document.TLP = max(c.Document.TLP, markingOfLines(text))
	for at := (cursor{rest: text, number: firstLine}); !at.done(); at = at.next() {
		c.Line(at.number, spaceOutScripts(indicator.Trim(at.line())))
	}
}

// spaceOutScripts parts a value from the words around it in the languages that put no space there.
func spaceOutScripts(line string) string {
	if !strings.ContainsFunc(line, func(r rune) bool { return r >= firstEastAsianLetter }) {
		return line
	}
	return scriptEnds.ReplaceAllString(scriptStarts.ReplaceAllString(line, "$1 $2"), "$1 $2")
}

func isWebPage(text string) bool { return webPageStart.MatchString(text[:min(len(text), headSize)]) }

// readWebPage reads the text that a browser would show, block by block, and the targets of links.
func readWebPage(c *phrase.Collector, page string, line int) {
	var block strings.Builder
	blockLine, hidden := line, false
	flush := func() {
		if text := block.String(); strings.TrimSpace(text) != "" {
			readText(c, text, blockLine)
		}
		block.Reset()
		blockLine = line
	}
	defer flush()
	for tokens := html.NewTokenizer(strings.NewReader(page)); tokens.Next() != html.ErrorToken; {
		lineEnds := strings.Count(string(tokens.Raw()), "\n")
		token := tokens.Token()
		switch {
		case token.Type == html.TextToken && !hidden:
			block.WriteString(token.Data)
		case token.Data == "td" || token.Data == "th":
			block.WriteByte('\t')
		case token.Data == "a":
			readLinkTarget(c, token, line)
		}
		line += lineEnds
		if token.Type != html.TextToken && token.Data != "td" && token.Data != "th" && !inlineTag.MatchString(token.Data) {
			hidden = token.Type == html.StartTagToken && (token.Data == "script" || token.Data == "style")
			flush()
		}
	}
}

func readLinkTarget(c *phrase.Collector, link html.Token, line int) {
	for _, attribute := range link.Attr {
		if attribute.Key == "href" && strings.Contains(attribute.Val, "//") {
			for _, value := range (phrase.Setting{Prose: true}).Read(nil, indicator.Trim(attribute.Val)) {
				c.Add(line, value)
			}
		}
	}
}
