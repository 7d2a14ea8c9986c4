package xmlwalk

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
)

// piece is a part of a document, decoded.
type piece struct {
	tokens []placedToken
	length int
	// whole says that the piece decoded to its end.
	whole bool
}

// placedToken is a token and the line of its piece on which it ends.
type placedToken struct {
	token xml.Token
	line  int
}

// decodePiece goes tag by tag, so that each distinct tag is decoded once: most of a large document is the same few over and over.
// If a part does not decode alone, as with a ">" inside a comment, the piece is decoded as one.
func decodePiece(text []byte) piece {
	const usualTokenLength = 24
	found, line, parts := make([]placedToken, 0, pieceSize/usualTokenLength), 1, newPartDecoder()
	for rest := text; len(rest) > 0; {
		part := nextPart(rest)
		rest, line = rest[len(part):], line+bytes.Count(part, []byte("\n"))
		tokens, whole := parts.decode(part)
		if !whole {
			found, whole = appendTokens(found[:0], text)
			return piece{found, len(text), whole}
		}
		for _, token := range tokens {
			if token != nil {
				found = append(found, placedToken{withOwnPrefixes(token), line})
			}
		}
	}
	return piece{found, len(text), true}
}

// withOwnPrefixes copies attributes that have a prefix, since the decoder of namespaces resolves them in place.
func withOwnPrefixes(token xml.Token) xml.Token {
	start, isStart := token.(xml.StartElement)
	if isStart && slices.ContainsFunc(start.Attr, func(attr xml.Attr) bool { return attr.Name.Space != "" }) {
		return start.Copy()
	}
	return token
}

// partTokens is one token, or two for a tag such as <a/>.
type partTokens [2]xml.Token

// partDecoder decodes a tag or a text, and remembers the first that it meets.
type partDecoder struct {
	known map[string]partTokens
	// tags reads from input, and is never let reach its end, so that it serves for every tag.
	tags  *xml.Decoder
	input *bytes.Reader
}

func newPartDecoder() partDecoder {
	input := bytes.NewReader(nil)
	return partDecoder{known: map[string]partTokens{}, tags: xml.NewDecoder(input), input: input}
}

func (d partDecoder) decode(part []byte) (tokens partTokens, whole bool) {
	const mostKnown = 200 // Later ones are mostly ids and values, which do not recur.
	if tokens, whole = d.known[string(part)]; whole {
		return tokens, true
	}
	switch {
	case !bytes.ContainsFunc(part, needsDecoding):
		tokens[0] = xml.CharData(part)
	case len(part) > 1 && part[0] == '<' && part[1] != '!' && part[1] != '?':
		d.input.Reset(part)
		var err error
		if tokens[0], err = d.tags.RawToken(); err == nil && bytes.HasSuffix(part, []byte("/>")) {
			tokens[1], err = d.tags.RawToken()
		}
		if err != nil {
			return tokens, false
		}
	default:
		found, whole := appendTokens(nil, part)
		if !whole || len(found) != 1 {
			return tokens, false
		}
		tokens[0] = found[0].token
	}
	if len(d.known) < mostKnown {
		d.known[string(part)] = tokens
	}
	return tokens, true
}

// needsDecoding is false for the characters that always stand for themselves in text.
func needsDecoding(r rune) bool { return r < ' ' || r > '~' || r == '<' || r == '&' || r == ']' }

// nextPart returns the tag, or the text before a tag, that rest seems to start with.
func nextPart(rest []byte) []byte {
	end := bytes.IndexByte(rest, '<')
	if end == 0 {
		end = bytes.IndexByte(rest, '>') + 1
	}
	if end <= 0 {
		return rest
	}
	return rest[:end]
}

func appendTokens(found []placedToken, text []byte) (all []placedToken, whole bool) {
	decoder := xml.NewDecoder(bytes.NewReader(text))
	for {
		token, err := decoder.RawToken()
		if err != nil {
			return found, errors.Is(err, io.EOF)
		}
		if _, isStart := token.(xml.StartElement); !isStart { // Its attributes are its own already.
			token = xml.CopyToken(token)
		}
		line, _ := decoder.InputPos()
		found = append(found, placedToken{token, line})
	}
}
