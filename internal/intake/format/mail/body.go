package mail

import (
	"bytes"
	"encoding/base64"
	"io"
	"mime/quotedprintable"
	"regexp"
	"strings"

	"golang.org/x/net/html/charset"

	"terraform-provider-threatintel/internal/base/textcode"
)

// encodedLine starts a body that really is in base64.
var encodedLine = regexp.MustCompile(`^\s*[A-Za-z\d+/]{40}`)

func decoded(body io.Reader, transferEncoding string) io.Reader {
	switch transferEncoding {
	case "base64":
		return base64.NewDecoder(base64.StdEncoding, body)
	case "quoted-printable":
		return quotedprintable.NewReader(body)
	}
	return body
}

// plainText returns an e-mail's own text as UTF-8, with its lines as their writer meant them.
func plainText(data []byte, parameters map[string]string) []byte {
	if encoding, _ := charset.Lookup(parameters["charset"]); encoding != nil {
		data, _ = encoding.NewDecoder().Bytes(data) // Bad bytes become U+FFFD, not an error.
	}
	text := textcode.UnixLines(string(data))
	if strings.EqualFold(parameters["format"], "flowed") {
		return unflow(text, strings.EqualFold(parameters["delsp"], "yes"))
	}
	return []byte(text)
}

// unflow joins each line that ends in a space to the next, as RFC 3676 says. With deleteSpace, the break may be inside a word.
// The line ends that it takes out follow the paragraph, so that later lines keep their numbers.
func unflow(text string, deleteSpace bool) []byte {
	var joined bytes.Buffer
	pending, openQuotes := 0, ""
	endParagraph := func() {
		joined.WriteString(strings.Repeat("\n", pending))
		pending = 0
	}
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		content := strings.TrimLeft(line, ">")
		quotes := line[:len(line)-len(content)]
		if content = strings.TrimPrefix(content, " "); quotes != openQuotes || content == "-- " {
			endParagraph()
		}
		if pending == 0 && quotes != "" {
			joined.WriteString(quotes + " ")
		}
		flows := strings.HasSuffix(content, " ") && content != "-- "
		if flows && deleteSpace {
			content = content[:len(content)-1]
		}
		joined.WriteString(content)
		if pending, openQuotes = pending+1, quotes; !flows {
			endParagraph()
		}
	}
	return joined.Bytes()
}
