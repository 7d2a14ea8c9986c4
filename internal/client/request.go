package client

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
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

	write        bool // repeat it only when it was surely refused
	mayLeaveHost bool // follow a redirect to another host, without credentials
	endsInSlash  bool // the path has a slash after its last segment
	maxSize      int  // maxResponseSize when 0
}

// threatAPI is a GET of the threat intelligence API.
func threatAPI(path ...string) request { return request{service: ThreatAPI, path: path} }

func (r request) with(query url.Values) request {
	r.query = query
	return r
}

// sending turns the request into one with a body.
func (r request) sending(method, contentType string, body []byte) request {
	r.method, r.body = method, body
	r.header = http.Header{"Content-Type": {contentType}}
	return r
}

// accepting asks for an answer that is not JSON.
func (r request) accepting(mediaTypes string) request {
	r.header = http.Header{"Accept": {mediaTypes}}
	return r
}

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
	return fmt.Sprintf("%d %s?%s %v %s", r.service, r, r.query.Encode(), r.address, r.variant)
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

func (c *Client) target(r request) (string, error) {
	if err := c.Ready(r.service); err != nil {
		return "", err
	}
	if r.address != nil {
		return r.address.String(), nil
	}
	for _, segment := range r.path {
		if _, err := ParseSegment(segment); err != nil {
			return "", err
		}
	}
	target := c.settings(r.service)[0].Value + r.escapedPath()
	if len(r.query) > 0 {
		// Not every server reads "+" as a space.
		target += "?" + strings.ReplaceAll(r.query.Encode(), "+", "%20")
	}
	return target, nil
}

// envelope is an answer that can tell whether it has the shape that was asked for,
// so that {} or an error sent with status 200 never reads as "nothing found".
type envelope interface{ wellFormed() bool }

// decode sends the request and reads its JSON answer. It neither remembers nor counts it: see get.
func decode[T any](ctx context.Context, c *Client, r request) (T, error) {
	var answer T
	body, err := c.send(ctx, r)
	if err != nil {
		return answer, err
	}
	if isWebPage(body) {
		return answer, r.unusable("the answer is a web page, not JSON")
	}
	if err := json.Unmarshal(body, &answer); err != nil {
		return answer, r.unusable("the answer is not the JSON that was expected (%s)", c.Redact(err.Error()))
	}
	if shaped, ok := any(answer).(envelope); ok && !shaped.wellFormed() {
		if message := c.messageIn(body); message != "" {
			return answer, r.unusable("the answer is an error: %s", message)
		}
		return answer, r.unusable("the answer lacks the fields that were expected")
	}
	return answer, nil
}
