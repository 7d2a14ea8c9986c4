// Package mail takes an e-mail apart into its subject, its text and its attachments.
// The other headers name the servers that carried it, and are read only for markings.
package mail

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"mime"
	"mime/multipart"
	"net/mail"
	"net/textproto"
	"regexp"
	"strings"

	"golang.org/x/net/html/charset"

	"terraform-provider-threatintel/internal/base/textcode"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/record"
)

// The limits of an e-mail.
const (
	maxDepth      = 10
	maxParts      = 1000
	maxHeaderSize = 1 << 20
)

var (
	// mailboxLine starts a message that was saved from a mailbox file.
	mailboxLine = regexp.MustCompile(`^From \S+ .*\n`)

	errDamaged = errors.New("is damaged or cut short")
)

// Recognise reports whether decoded text starts with the headers of an e-mail.
func Recognise(text []byte) bool {
	const headSize = 64 << 10
	head := textcode.UnixLines(string(text[:min(len(text), headSize)]))
	if len(text) > headSize {
		head = head[:strings.LastIndexByte(head, '\n')+1]
	}
	message, err := mail.ReadMessage(strings.NewReader(head[len(mailboxLine.FindString(head)):]))
	if err != nil {
		return false
	}
	has := func(name string) bool { return message.Header.Get(name) != "" }
	return has("From") && (has("To") || has("Date") || has("Subject") || has("Received")) || has("Mime-Version")
}

// Parts returns the subject and the text as prose, each attachment under its name, and the highest marking in any header.
// Images and signatures are left out. An e-mail that is attached gives its own parts.
func Parts(text string) ([]record.Part, tlp.Level, error) {
	text = textcode.UnixLines(text)
	r := reader{rest: text, line: 1}
	if err := r.readMessage(strings.NewReader(text[len(mailboxLine.FindString(text)):]), 0); err != nil {
		return nil, 0, fmt.Errorf("line %d: this part of the e-mail %w; save its text and its attachments as files", r.line, err)
	}
	return r.parts, r.marking, nil
}

type reader struct {
	parts   []record.Part
	marking tlp.Level
	count   int
	// rest is the file from the last place that was found in it, which is on this line.
	rest string
	line int
}

func (r *reader) readMessage(source io.Reader, depth int) error {
	limited := &io.LimitedReader{R: source, N: maxHeaderSize}
	message, err := mail.ReadMessage(limited)
	if limited.N == 0 {
		return fmt.Errorf("has more than the limit of %d MiB of headers", maxHeaderSize>>20)
	} else if err != nil {
		return errDamaged
	}
	limited.N = math.MaxInt64
	subject := message.Header.Get("Subject")
	if subject != "" && strings.Contains(r.rest[:min(len(r.rest), maxHeaderSize)], "\nSubject:") && !strings.HasPrefix(r.rest, "Subject:") {
		r.skipPast("\nSubject:", "")
	}
	r.parts = append(r.parts, record.Part{Data: []byte(decodeWords(subject)), Prose: true, Line: r.line})
	return r.readPart(textproto.MIMEHeader(message.Header), message.Body, depth)
}

func (r *reader) readPart(header textproto.MIMEHeader, body io.Reader, depth int) error {
	kind, parameters, _ := mime.ParseMediaType(header.Get("Content-Type")) // With none it is plain text.
	encoding := strings.ToLower(strings.TrimSpace(header.Get("Content-Transfer-Encoding")))
	name := attachmentName(header, kind, parameters)
	r.mark(header, name)
	switch r.count++; {
	case depth > maxDepth:
		return fmt.Errorf("is nested deeper than the limit of %d levels", maxDepth)
	case r.count > maxParts:
		return fmt.Errorf("is past the limit of %d parts", maxParts)
	case strings.HasPrefix(kind, "multipart/"):
		return r.readParts(multipart.NewReader(body, parameters["boundary"]), depth+1)
	case kind == "message/rfc822":
		return r.readMessage(decoded(body, encoding), depth+1)
	}
	var raw strings.Builder
	if _, err := io.Copy(&raw, body); err != nil && !errors.Is(err, io.ErrUnexpectedEOF) { // readParts tells of that.
		return errDamaged
	}
	r.skipPast("\n\n", raw.String())
	if strings.HasPrefix(kind, "image/") || strings.HasSuffix(kind, "-signature") {
		return nil
	}
	data, err := io.ReadAll(decoded(strings.NewReader(raw.String()), encoding))
	switch {
	case err != nil && encodedLine.MatchString(raw.String()):
		return errDamaged
	case err != nil: // A published sample often has a note in the place of an attachment.
		r.parts = append(r.parts, record.Part{Data: []byte(raw.String()), Prose: true, Line: r.line})
	case name != "":
		r.parts = append(r.parts, record.Part{Name: name, Data: data, Prose: kind == "text/html", HTML: kind == "text/html"})
	default:
		r.parts = append(r.parts, record.Part{Data: plainText(data, parameters), Prose: true, HTML: kind == "text/html", Line: r.line})
	}
	return nil
}

func (r *reader) readParts(parts *multipart.Reader, depth int) error {
	for count := 0; ; count++ {
		part, err := parts.NextRawPart()
		switch {
		case errors.Is(err, io.EOF) && count > 0: // Samples are often published without their last boundary.
			return nil
		case err != nil:
			return errDamaged
		}
		if err := r.readPart(part.Header, part, depth); err != nil {
			return err
		}
	}
}

func (r *reader) mark(header textproto.MIMEHeader, attachment string) {
	r.marking = max(r.marking, tlp.Scan(attachment))
	for name, values := range header {
		for _, value := range values {
			if !strings.Contains(name, "Signature") { // Its random letters may spell a marking.
				r.marking = max(r.marking, tlp.OfField(name, decodeWords(value)))
			}
		}
	}
}

// skipPast moves to the place in the file between two texts. If they were encoded, all later parts count from the last place found.
func (r *reader) skipPast(before, after string) {
	offset := strings.Index(r.rest, before+after)
	if offset < 0 {
		r.rest = ""
		return
	}
	offset += len(before)
	r.rest, r.line = r.rest[offset:], r.line+strings.Count(r.rest[:offset], "\n")
}

// attachmentName is empty for the e-mail's own text.
func attachmentName(header textproto.MIMEHeader, kind string, typeParameters map[string]string) string {
	disposition, parameters, _ := mime.ParseMediaType(header.Get("Content-Disposition"))
	name := decodeWords(cmp.Or(parameters["filename"], typeParameters["name"]))
	if name == "" && (disposition == "attachment" || kind != "" && kind != "text/plain" && kind != "text/html") {
		return "attachment"
	}
	return strings.ToValidUTF8(name, "\ufffd")
}

func decodeWords(header string) string {
	if text, err := (&mime.WordDecoder{CharsetReader: charset.NewReaderLabel}).DecodeHeader(header); err == nil {
		return text
	}
	return header
}
