package client

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"terraform-provider-threatintel/internal/client/transport"
	"terraform-provider-threatintel/internal/client/wire"
)

// The caps on an answer, after decompression.
const (
	maxRecordSize = 4 << 20  // one record, or one row of a list
	maxPageSize   = 64 << 20 // an answer of many records
	maxListRows   = 100_000

	// maxSmallItems is for an answer whose items are kept as plain text, and so take little memory each.
	maxSmallItems = 2_000_000
)

// request is one exchange, before retries.
type request struct {
	service Service
	method  string   // GET when empty
	path    []string // plain text; each is escaped as one segment
	query   url.Values
	address *url.URL // for Public, in place of path and query
	header  http.Header
	body    []byte
	variant string // tells apart reads of one address that decode to different types, or differ in body

	endsInSlash  bool // the path has a slash after its last segment
	maxSize      int  // maxPageSize when 0
	maxItems     int  // in all lists of the answer; 0 gives as many as its size suggests
	maxRows      int  // of a list; maxListRows when 0
	expectedRows int  // to make room for at once
	earlierRows  int  // on the pages before this one
	stream       func(io.Reader) ([]byte, error)
	transport.Traits
}

// threatAPI is a GET of the threat intelligence API.
func threatAPI(path ...string) request { return request{service: ThreatAPI, path: path} }

// free marks a request that holds no intelligence, and so is still made when the quota is spent.
func (r request) free() request {
	r.Free = true
	return r
}

func (r request) with(query url.Values) request {
	r.query = query
	return r
}

// withHeader sets one header, such as Range.
func (r request) withHeader(name, value string) request {
	header := http.Header{}
	maps.Copy(header, r.header)
	header.Set(name, value)
	r.header = header
	return r
}

// sending turns the request into one with a body.
func (r request) sending(method, contentType string, body []byte) request {
	r.method, r.body = method, body
	return r.withHeader("Content-Type", contentType)
}

// accepting asks for other media types than application/json.
func (r request) accepting(mediaTypes string) request { return r.withHeader("Accept", mediaTypes) }

// limitedTo sets the size cap of the answer.
func (r request) limitedTo(bytes int) request {
	r.maxSize = bytes
	return r
}

func (r request) sizeLimit() int { return cmp.Or(r.maxSize, maxPageSize) }

func (r request) itemLimit() int { return cmp.Or(r.maxItems, r.sizeLimit()/wire.BytesPerItem) }

func (r request) verb() string {
	if r.method == "" {
		return http.MethodGet
	}
	return r.method
}

func (r request) escapedPath() string {
	if r.address != nil {
		return r.address.EscapedPath()
	}
	var path strings.Builder
	for _, segment := range r.path {
		path.WriteString("/" + url.PathEscape(segment))
	}
	if r.endsInSlash {
		path.WriteString("/")
	}
	return path.String()
}

// String names the request in logs and errors. It leaves the query out.
func (r request) String() string { return r.verb() + " " + r.escapedPath() }

// key is equal for equal reads.
func (r request) key() string {
	return fmt.Sprintf("%d %s?%s %v %v %s", r.service, r, r.query.Encode(), r.address, r.header, r.variant)
}

func (r request) unusable(format string, args ...any) error {
	return &AnswerError{Request: r.String(), Problem: fmt.Sprintf(format, args...)}
}

// ParseSegment accepts text that can stand as one segment of a path.
func ParseSegment(text string) (string, error) {
	text = strings.TrimSpace(text)
	if text == "" || text == "." || text == ".." {
		return "", fmt.Errorf("%q names nothing; give a value", text)
	}
	return text, nil
}
