package xmlwalk

import (
	"bytes"
	"encoding/xml"

	"terraform-provider-threatintel/internal/base/textcode"
)

const (
	// pieceSize is the least length of a piece that is decoded on its own.
	pieceSize = 128 << 10
	// piecesAhead bounds both the goroutines and the memory for tokens that wait.
	piecesAhead = 4
)

// tokens yields a document's raw tokens in order. Making them is most of the work of reading XML, so the text is cut
// into pieces, each before a "<", that are decoded on all cores.
//
// A piece that decodes to its end proves that the cut after it fell between two tokens. From the first piece that does not
// (the cut fell in a comment, the encoding is not UTF-8, or the XML is malformed), one decoder reads the rest.
type tokens struct {
	data, text []byte
	// line is where the last token ended.
	line int

	// ahead are the pieces being decoded, in order. They cover the text from offset taken to offset cut.
	ahead      []chan piece
	taken, cut int
	// ready is what is left of the current piece, and linesBefore the number of line ends before that piece.
	ready       []placedToken
	linesBefore int
	rest        *xml.Decoder
}

func newTokens(data []byte) *tokens {
	return &tokens{data: data, text: textcode.Decode(data), line: 1}
}

// Token implements xml.TokenReader.
func (t *tokens) Token() (xml.Token, error) {
	if len(t.ready) == 0 && t.rest == nil {
		t.nextPiece()
	}
	if t.rest != nil {
		token, err := t.rest.RawToken()
		line, _ := t.rest.InputPos()
		t.line = t.linesBefore + line
		return token, err
	}
	next := t.ready[0]
	t.ready, t.line = t.ready[1:], t.linesBefore+next.line
	return next.token, nil
}

func (t *tokens) nextPiece() {
	t.linesBefore = t.line - 1
	t.startPieces()
	if len(t.ahead) > 0 {
		next := <-t.ahead[0]
		if t.ahead = t.ahead[1:]; next.whole {
			t.ready, t.taken = next.tokens, t.taken+next.length
			return
		}
	}
	if t.taken == 0 {
		t.rest = textcode.DecodedXML(t.data, t.text)
	} else {
		t.rest = xml.NewDecoder(bytes.NewReader(t.text[t.taken:]))
	}
}

// startPieces leaves the last piece to the decoder of the rest.
func (t *tokens) startPieces() {
	for len(t.ahead) < piecesAhead {
		from := min(t.cut+pieceSize, len(t.text))
		tag := bytes.IndexByte(t.text[from:], '<')
		if tag < 0 {
			return
		}
		text, done := t.text[t.cut:from+tag], make(chan piece, 1)
		go func() { done <- decodePiece(text) }()
		t.ahead, t.cut = append(t.ahead, done), from+tag
	}
}

// stop waits for the pieces that are no longer needed, so that nothing reads the caller's bytes afterwards.
func (t *tokens) stop() {
	for _, done := range t.ahead {
		<-done
	}
}
