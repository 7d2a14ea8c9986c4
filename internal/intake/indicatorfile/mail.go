package indicatorfile

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"net/textproto"
	"regexp"
	"strings"

	"golang.org/x/net/html/charset"

	"terraform-provider-threatintel/internal/base/textcode"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/indicatorfile/phrase"
)

// maxMailDepth is how deeply the parts of an e-mail may be nested.
const maxMailDepth = 10

// mailboxLine starts a message that was saved from a mailbox file.
var mailboxLine = regexp.MustCompile(`^From \S+ .*\n`)

// isMail reports whether a file starts with the headers of an e-mail.
func isMail(f file) bool {
	head := mailboxLine.ReplaceAllString(textcode.UnixLines(string(f.head())), "")
	message, err := mail.ReadMessage(strings.NewReader(head))
	if err != nil {
		return false
	}
	has := func(name string) bool { return message.Header.Get(name) != "" }
	return has("From") && (has("To") || has("Date") || has("Subject") || has("Received")) || has("Mime-Version")
}

// mailReader reads an e-mail's subject and text. The other headers name the servers that carried it, and are read only for markings.
type mailReader struct {
	*phrase.Collector
	// at is where the last part starts in the file.
	at cursor
}

func readMail(c *phrase.Collector, text string) error {
	m := mailReader{Collector: c, at: cursor{rest: text, number: 1}}
	if err := m.readMessage(mailboxLine.ReplaceAllString(text, ""), 0); err != nil {
		return fmt.Errorf("line %d: this part of the e-mail %w; save its text as a plain file", m.at.number, err)
	}
	return nil
}

var errDamagedPart = errors.New("is damaged or cut short")

func (m *mailReader) readMessage(text string, depth int) error {
	message, err := mail.ReadMessage(strings.NewReader(text))
	if err != nil {
		return errDamagedPart
	}
	decoder := mime.WordDecoder{CharsetReader: charset.NewReaderLabel}
	for name, values := range message.Header {
		for _, value := range values {
			if decoded, err := decoder.DecodeHeader(value); err == nil {
				value = decoded
			}
			if name == "Subject" {
				m.Line(m.at.number+strings.Count(text[:max(strings.Index(text, "\nSubject:")+1, 0)], "\n"), value)
			}
			if name == "Subject" || !strings.Contains(name, "Signature") && strings.Contains(strings.ToLower(name+" "+value), "tlp") {
				m.Document.TLP = max(m.Document.TLP, tlp.OfField(name, value))
			}
		}
	}
	return m.readPart(textproto.MIMEHeader(message.Header), message.Body, depth)
}

func (m *mailReader) readPart(header textproto.MIMEHeader, body io.Reader, depth int) error {
	kind, parameters, _ := mime.ParseMediaType(header.Get("Content-Type")) // With none it is plain text.
	switch {
	case depth > maxMailDepth:
		return fmt.Errorf("is nested more than %d deep", maxMailDepth)
	case strings.HasPrefix(kind, "multipart/"):
		return m.readParts(multipart.NewReader(body, parameters["boundary"]), depth+1)
	}
	raw, err := io.ReadAll(body)
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) { // Samples are often published without their last boundary.
		return errDamagedPart
	}
	m.moveTo(string(raw))
	text, err := decodeBody(string(raw), header.Get("Content-Transfer-Encoding"), parameters["charset"])
	m.Heading = phrase.Label{}
	switch {
	case err != nil: // A published sample often has a note in the place of an attachment.
		readText(m.Collector, string(raw), m.at.number)
		m.Document.Notes = append(m.Document.Notes, "A part of the e-mail could not be decoded, so it was read as it stands.")
	case kind == "message/rfc822":
		return m.readMessage(text, depth+1)
	case kind == "text/html":
		readWebPage(m.Collector, text, m.at.number)
	case kind == "" || strings.HasPrefix(kind, "text/"):
		readText(m.Collector, text, m.at.number)
	case !strings.HasPrefix(kind, "image/") && !strings.HasSuffix(kind, "-signature"):
		m.Document.Notes = append(m.Document.Notes, "An attachment that is not text was not read. Save it, and name it as a source.")
	}
	return nil
}

func (m *mailReader) readParts(parts *multipart.Reader, depth int) error {
	for count := 0; ; count++ {
		part, err := parts.NextRawPart()
		switch {
		case errors.Is(err, io.EOF) && count > 0:
			return nil
		case err != nil:
			return errDamagedPart
		}
		if err := m.readPart(part.Header, part, depth); err != nil {
			return err
		}
	}
}

// moveTo finds a part's body in the file. In one that was encoded, it and all later parts count from the last place found.
func (m *mailReader) moveTo(body string) {
	offset := strings.Index(m.at.rest, "\n\n"+body)
	if offset < 0 {
		m.at.rest = ""
		return
	}
	offset += len("\n\n")
	m.at = cursor{rest: m.at.rest[offset:], number: m.at.number + strings.Count(m.at.rest[:offset], "\n")}
}

func decodeBody(raw, encoding, characterSet string) (string, error) {
	var body io.Reader = strings.NewReader(raw)
	switch strings.ToLower(strings.TrimSpace(encoding)) {
	case "base64":
		body = base64.NewDecoder(base64.StdEncoding, body)
	case "quoted-printable":
		body = quotedprintable.NewReader(body)
	}
	if decoded, err := charset.NewReaderLabel(characterSet, body); err == nil {
		body = decoded
	}
	text, err := io.ReadAll(body)
	return textcode.UnixLines(string(text)), err
}
