package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"
)

// maxResponseSize bounds an answer after decompression.
const maxResponseSize = 256 << 20

const (
	maxErrorSize = 64 << 10
	maxRedirects = 5
)

// attempt makes one try, within the limiter and request_timeout, and logs it.
func (c *Client) attempt(ctx context.Context, r request, target, authorization string, retries int) ([]byte, error) {
	leave, err := c.limiter.enter(ctx)
	if err != nil {
		return nil, &ConnectionError{Request: r.String(), Host: "the service", Err: err}
	}
	defer leave()

	started := time.Now()
	status, body, err := c.exchange(ctx, r, target, authorization)
	tflog.Debug(ctx, "HTTP request", map[string]any{
		"method": r.verb(), "path": r.escapedPath(), "status": status, "duration_ms": time.Since(started).Milliseconds(),
	})
	if status == http.StatusTooManyRequests {
		if wait := retryDelay(err, retries); wait <= MaxRetryAfter {
			c.limiter.pause(wait)
		}
	}
	return body, err
}

func (c *Client) exchange(ctx context.Context, r request, target, authorization string) (int, []byte, error) {
	timeout := fmt.Errorf("no whole answer came within request_timeout (%s)", c.config.RequestTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, c.config.RequestTimeout, timeout)
	defer cancel()

	var connected atomic.Bool
	outgoing, err := http.NewRequestWithContext(c.trace(ctx, &connected), r.verb(), target, bytes.NewReader(r.body))
	if err != nil {
		return 0, nil, r.unusable("the address is not valid")
	}
	outgoing.Header.Set("Accept", "application/json")
	outgoing.Header.Set("User-Agent", c.config.UserAgent)
	maps.Copy(outgoing.Header, r.header)
	if authorization != "" {
		outgoing.Header.Set("Authorization", authorization)
	}

	var (
		status int
		body   []byte
	)
	response, err := (&http.Client{Transport: c.transport, CheckRedirect: r.checkRedirect}).Do(outgoing)
	if err == nil {
		defer response.Body.Close()
		status = response.StatusCode
		if body, err = c.readAnswer(r, response); err == nil && !r.write {
			// A stalled server may end its body cleanly as soon as it sees the client give up.
			err = context.Cause(ctx)
		}
	}
	return status, body, c.classify(r, outgoing.URL.Host, connected.Load(), err)
}

// trace notes whether the request reached a connection. net/http sends again by itself after a
// redirect or a stale connection, so the trace also charges those sends to the rate limit.
func (c *Client) trace(ctx context.Context, connected *atomic.Bool) context.Context {
	var resend atomic.Bool
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn: func(string) {
			if resend.Swap(false) && c.limiter.takeTurn(ctx) == nil {
				context.AfterFunc(ctx, c.limiter.returnTurn)
			}
		},
		GotConn: func(httptrace.GotConnInfo) {
			connected.Store(true)
			resend.Store(true)
		},
	})
}

// classify leaves the package's own errors as they are, and makes any other a *ConnectionError.
func (c *Client) classify(r request, host string, sent bool, err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // The wrapper repeats the whole address, query included.
	}
	_, refused := errors.AsType[*StatusError](err)
	_, unusable := errors.AsType[*AnswerError](err)
	if err == nil || refused || unusable {
		return err
	}
	if c.scrub(err.Error()) != err.Error() {
		err = errors.New(c.Redact(err.Error())) // A malformed answer is quoted, and may echo the request.
	}
	return &ConnectionError{Request: r.String(), Host: host, Sent: sent, Err: err}
}

func (c *Client) readAnswer(r request, response *http.Response) ([]byte, error) {
	if response.StatusCode/100 != 2 {
		body, err := io.ReadAll(io.LimitReader(response.Body, maxErrorSize))
		if err != nil && response.StatusCode == http.StatusNotFound {
			return nil, err // Only a whole body shows that the 404 is the API's.
		}
		return nil, c.statusError(r, response, body)
	}

	limit := maxResponseSize
	if r.maxSize > 0 {
		limit = r.maxSize
	}
	tooLarge := r.unusable("the answer is larger than the limit of %d MiB", limit>>20)
	if response.ContentLength > int64(limit) {
		return nil, tooLarge
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, int64(limit)+1))
	switch {
	case len(body) > limit:
		return nil, tooLarge
	case r.write && isWebPage(body):
		return nil, r.unusable("the answer is a web page, so the write may not have reached the API")
	case r.write && err != nil:
		return nil, nil // The status says that it was done; failing now would have it sent twice.
	}
	return body, err
}

func (r request) checkRedirect(next *http.Request, via []*http.Request) error {
	first := via[0]
	switch {
	case len(via) > maxRedirects:
		return r.unusable("it was redirected more than %d times", maxRedirects)
	case next.URL.Scheme != "https":
		return r.unusable("it was redirected to an address that is not HTTPS, which is never followed")
	case next.Method != first.Method:
		return r.unusable("it was redirected in a way that drops what was sent")
	case strings.EqualFold(strings.TrimSuffix(next.URL.Host, ":443"), strings.TrimSuffix(first.URL.Host, ":443")):
		return nil
	case r.mayLeaveHost || r.service == RSS || r.service == Public:
		next.Header.Del("Authorization")
		next.Header.Del("Referer")
		return nil
	}
	return r.unusable("it was redirected to another host, %s, and credentials never follow a redirect there", next.URL.Host)
}
