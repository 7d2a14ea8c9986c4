package xmlwalk

import (
	"encoding/xml"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
)

// transcript writes down all that it is told.
type transcript struct{ strings.Builder }

func (t *transcript) Open(start xml.StartElement, line int) error {
	fmt.Fprintf(t, "<%v@%d>", start, line)
	return nil
}
func (t *transcript) Text(text []byte)    { _, _ = t.Write(text) }
func (t *transcript) Comment(text []byte) { _, _ = t.Write(text) }
func (t *transcript) Close()              { _, _ = t.WriteString("</>") }

// plainTranscript reads with one ordinary decoder.
func plainTranscript(text string) string {
	var seen transcript
	decoder := xml.NewDecoder(strings.NewReader(text))
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		switch token := token.(type) {
		case xml.StartElement:
			line, _ := decoder.InputPos()
			_ = seen.Open(token, line)
		case xml.CharData:
			seen.Text(token)
		case xml.Comment:
			seen.Comment(token)
		case xml.EndElement:
			seen.Close()
		}
	}
	return seen.String()
}

var row = "<p:a\nb='&lt;'>x &amp; y<c/>" + strings.Repeat("text ", 100) + "</p:a>\r\n"

// rows fills a little more than one piece, and has 2 line ends in each of its rowCount rows.
var (
	rowCount = pieceSize/len(row) + 1
	rows     = strings.Repeat(row, rowCount)
)

func TestPiecesReadAsOneDecoderDoes(t *testing.T) {
	for name, body := range map[string]string{
		"many pieces":        strings.Repeat(rows, piecesAhead+2),
		"a cut in a comment": rows + "<!--" + rows + rows + "-->" + rows,
		"a cut in CDATA":     "<![CDATA[" + rows + rows + "]]>" + rows,
		"a > in a value":     rows + "<a b='>'/><!-- > -->" + rows,
		"a prefix rebound":   `<a p:b="1"/><x xmlns:p="urn:q"><a p:b="1"/></x>` + rows,
		"a cut in a PI":      rows + "<?pi " + rows + rows + "?>" + rows,
	} {
		text := `<root xmlns:p="urn:p">` + body + "</root>"
		var seen transcript
		if err := Walk([]byte(text), &seen); err != nil || seen.String() != plainTranscript(text) {
			t.Errorf("%s reads differently: %v", name, err)
		}
	}
}

func TestALateErrorHasItsLine(t *testing.T) {
	for fault, cause := range map[string]string{"<a b=c/>": "a broken tag", "</other>": "an end tag", "&x;": "an entity"} {
		err := Walk([]byte("<root>"+rows+rows+fault+rows+rows+"</root>"), &transcript{})
		if want := fmt.Sprintf("line %d: malformed XML: %s", 4*rowCount+1, cause); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", fault, err, want)
		}
	}
}

func TestADeclaredEncodingCoversEveryPiece(t *testing.T) {
	var seen transcript
	// These two bytes are also valid UTF-8, for one letter.
	err := Walk([]byte(`<?xml version="1.0" encoding="ISO-8859-1"?><root>`+rows+"\xc3\xa9"+rows+rows+"</root>"), &seen)
	if err != nil || !strings.Contains(seen.String(), "Ã©") {
		t.Errorf("the text is not read as Latin-1: %v", err)
	}
}

func TestAFloodIsRefusedBeforeAnyOfItIsDecoded(t *testing.T) {
	for _, text := range []string{
		"<root>" + strings.Repeat("<a/>", MaxElements) + "</root>", "<root" + strings.Repeat(" a='>'", maxAttributes+1) + "/>",
	} {
		var seen transcript
		if err := Walk([]byte(text), &seen); !errors.Is(err, ErrTooMany) || seen.Len() > 0 {
			t.Errorf("%.20s gives %v", text, err)
		}
	}
}

func FuzzPiece(f *testing.F) {
	f.Add("<a\nb='&lt;'>x<a/>\r\n<a/><!-- > --><![CDATA[<]]><?pi ?>")
	f.Add(`<?xml version="1.0"?><a b="/"/>1 > 0<!-- x --><![CDATA[y]]>é</a >`)
	f.Fuzz(func(t *testing.T, text string) {
		want, whole := appendTokens([]placedToken{}, []byte(text))
		if got := decodePiece([]byte(text)); got.whole != whole || whole && !reflect.DeepEqual(got.tokens, want) {
			t.Errorf("part by part it gives %v, and as one %v, %v", got, want, whole)
		}
	})
}
