package transport

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

const maxErrorSize = 64 << 10

var webPageStart = regexp.MustCompile(
	`(?is)^\x{FEFF}?\s*(<\?xml[^>]*>\s*|<!--.*?-->\s*)*<(!doctype\s+html|html|head|body|title|h1|div|p|pre|meta|script)[\s>]`)

// IsWebPage tells the answer of a web site or a sign-in page.
func IsWebPage(body []byte) bool { return webPageStart.Match(body[:min(len(body), 2048)]) }

// readBody reads a 2xx answer within the request's size cap.
func readBody(r Request, response *http.Response) ([]byte, error) {
	read := r.Stream
	if read == nil || response.StatusCode == http.StatusNoContent {
		read = readWhole
	}
	tooLarge := r.unusable("the answer is larger than the limit of %d MiB", r.MaxSize>>20)
	if response.ContentLength > int64(r.MaxSize) {
		return nil, tooLarge
	}
	source := &watchedReader{Reader: http.MaxBytesReader(nil, response.Body, int64(r.MaxSize))}
	body, err := read(source)
	if _, over := errors.AsType[*http.MaxBytesError](source.failure); over {
		return nil, tooLarge
	}
	if source.failure != nil {
		return nil, source.failure
	}
	return body, err
}

// readWhole is io.ReadAll without the copy that it makes of a failed read, which doubles the cost of an answer past its cap.
func readWhole(r io.Reader) ([]byte, error) {
	const pieceSize = 1 << 20
	var pieces [][]byte
	for {
		piece, err := io.ReadAll(io.LimitReader(r, pieceSize))
		if err != nil {
			return nil, err
		}
		if pieces = append(pieces, piece); len(piece) < pieceSize {
			return slices.Concat(pieces...), nil
		}
	}
}

// watchedReader keeps the connection's failure, which may be retried, apart from what a decoder makes of it.
type watchedReader struct {
	io.Reader
	failure error
}

func (w *watchedReader) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	if err != nil && err != io.EOF {
		w.failure = err
	}
	return n, err
}

// readRefusal reads an answer outside 2xx.
func readRefusal(r Request, response *http.Response, secrets *Secrets) error {
	body, err := io.ReadAll(io.LimitReader(response.Body, maxErrorSize))
	notFound := response.StatusCode == http.StatusNotFound
	if err != nil && notFound {
		return err // Only a whole body shows that the 404 is the API's.
	}
	body = bytes.TrimSpace(body)
	// The API's errors are JSON or empty, whatever their media type says.
	foreign := len(body) > 0 && !json.Valid(body) && !strings.EqualFold(string(body), "not found")
	return &StatusError{
		Service: r.Service, Request: r.String(), Status: response.StatusCode, RetryAfter: retryAfter(response.Header),
		Message: secrets.Redact(cmp.Or(MessageIn(body), titleIn(body))), NotAPI: foreign && notFound || IsWebPage(body),
	}
}
