package taxii

import (
	"encoding/xml"
	"fmt"
	"html"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/base/textcode"
)

// Block is one piece of content in a poll's result.
type Block struct {
	Binding ContentBinding `xml:"Content_Binding"` // not reliable: look at the content
	Label   Timestamp      `xml:"Timestamp_Label"`
	Content struct {
		XML    string     `xml:",innerxml"`
		Inline []struct{} `xml:",any"` // one for each element
		Others []xml.Attr `xml:",any,attr"`
	} `xml:"Content"`
	Others []xml.Attr `xml:",any,attr"`

	outer []xml.Attr // those of the message
}

// Documents returns the content as text that stands alone: each inline element, or else the escaped text.
func (b Block) Documents() []string {
	if text, plain := plainText(b.Content.XML); plain {
		return []string{text}
	}
	var (
		documents []string
		text      strings.Builder
	)
	decoder := xml.NewDecoder(strings.NewReader(b.Content.XML))
	for {
		start := decoder.InputOffset()
		token, err := decoder.Token()
		if err != nil { // The end, since Decode has checked the syntax.
			break
		}
		switch token := token.(type) {
		case xml.CharData:
			text.Write(token)
		case xml.StartElement:
			root := token.Copy()
			if decoder.Skip() == nil {
				documents = append(documents, b.withNamespaces(b.Content.XML[start:decoder.InputOffset()], root))
			}
		}
	}
	if escaped := strings.TrimSpace(text.String()); len(documents) == 0 && escaped != "" {
		return []string{escaped}
	}
	return documents
}

// plainText reads content that is one text, escaped or in one CDATA section.
// It may be a whole feed, which a decoder would copy three times.
func plainText(content string) (text string, plain bool) {
	content = strings.TrimSpace(textcode.UnixLines(content))
	if section, found := strings.CutPrefix(content, "<![CDATA["); found {
		text, rest, _ := strings.Cut(section, "]]>")
		text = strings.TrimSpace(text)
		return text, text != "" && rest == ""
	}
	if strings.Contains(content, "<") {
		return "", false
	}
	text = strings.TrimSpace(html.UnescapeString(content)) // XML's entities are among HTML's, and Decode has refused any other.
	return text, text != ""
}

// withNamespaces declares on an element the namespaces that it takes from the message around it.
func (b Block) withNamespaces(element string, root xml.StartElement) string {
	declared, used := map[xml.Name]bool{}, prefixesIn(element)
	for _, attr := range root.Attr {
		declared[attr.Name] = true
	}
	var added strings.Builder
	for _, attr := range slices.Concat(b.Content.Others, b.Others, b.outer) { // The innermost wins.
		if declared[attr.Name] {
			continue
		}
		declared[attr.Name] = true
		switch {
		case attr.Name.Space == "xmlns" && used[attr.Name.Local]:
			fmt.Fprintf(&added, ` xmlns:%s="%s"`, attr.Name.Local, html.EscapeString(attr.Value))
		case attr.Name == xml.Name{Local: "xmlns"} && attr.Value != namespace:
			fmt.Fprintf(&added, ` xmlns="%s"`, html.EscapeString(attr.Value))
		}
	}
	nameEnd := strings.IndexAny(element, " \t\r\n/>")
	return element[:nameEnd] + added.String() + element[nameEnd:]
}

// prefixesIn returns each word that stands before a colon. A prefix may be used in a value, as in xsi:type, too.
func prefixesIn(element string) map[string]bool {
	prefixes := map[string]bool{}
	for before := range strings.SplitSeq(element, ":") {
		prefixes[before[strings.LastIndexAny(before, "<>/\"'=,;([# \t\r\n")+1:]] = true
	}
	return prefixes
}
