package transport

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

const maxRedirects = 5

// exchanger is the end of a chain: it makes one try.
type exchanger struct {
	Options
	limiter   *limiter
	largeTurn *semaphore.Weighted // held while a large answer is read
}

func (e exchanger) exchange(ctx context.Context, r Request) (answer Answer, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timeout := time.AfterFunc(e.Timeout, func() { cancel(fmt.Errorf("no whole answer came within request_timeout (%s)", e.Timeout)) })
	defer timeout.Stop()

	var connected atomic.Bool
	outgoing, err := http.NewRequestWithContext(e.trace(ctx, &connected), r.Method, r.URL, bytes.NewReader(r.Body))
	if err != nil {
		return answer, r.unusable("the address is not valid")
	}
	outgoing.Header.Set("Accept", "application/json")
	outgoing.Header.Set("User-Agent", e.UserAgent)
	maps.Copy(outgoing.Header, r.Header)

	response, err := (&http.Client{Transport: e.Network, CheckRedirect: r.checkRedirect}).Do(outgoing)
	if err == nil {
		defer response.Body.Close()
		if !r.Bulk {
			wait := func() error { return e.waitForLargeTurn(ctx, timeout) }
			response.Body = &weighedBody{ReadCloser: response.Body, request: r, onLarge: wait}
		}
		answer = Answer{Status: response.StatusCode, Header: response.Header}
		if answer.Status/100 != 2 {
			err = readRefusal(r, response, e.Secrets)
		} else if answer.Body, err = readBody(r, response); err == nil && !r.Write {
			// A stalled server may end its body cleanly as soon as it sees the client give up.
			err = context.Cause(ctx)
		}
	}
	return answer, e.classify(r, outgoing.URL.Host, connected.Load(), err)
}

// trace notes whether the request reached a connection. net/http sends again by itself after a
// redirect or a stale connection, so the trace also charges those sends to the rate limit.
func (e exchanger) trace(ctx context.Context, connected *atomic.Bool) context.Context {
	var resend atomic.Bool
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn: func(string) {
			if resend.Swap(false) && e.limiter.takeTurn(ctx) == nil {
				context.AfterFunc(ctx, e.limiter.returnTurn)
			}
		},
		GotConn: func(httptrace.GotConnInfo) {
			connected.Store(true)
			resend.Store(true)
		},
	})
}

// classify leaves the package's own errors as they are, and makes any other a *ConnectionError.
func (e exchanger) classify(r Request, host string, sent bool, err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // The wrapper repeats the whole address, query included.
	}
	_, refused := errors.AsType[*StatusError](err)
	_, unusable := errors.AsType[*AnswerError](err)
	if err == nil || refused || unusable {
		return err
	}
	if e.Secrets.hide(err.Error()) != err.Error() {
		err = errors.New(e.Secrets.Redact(err.Error())) // A malformed answer is quoted, and may echo the request.
	}
	return &ConnectionError{Request: r.String(), Host: host, Sent: sent, Err: err}
}

func (r Request) checkRedirect(next *http.Request, via []*http.Request) error {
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
	case r.MayLeaveHost || r.Service == RSS || r.Service == Public:
		next.Header.Del("Authorization")
		next.Header.Del("Referer")
		return nil
	}
	return r.unusable("it was redirected to another host, %s, and credentials never follow a redirect there", next.URL.Host)
}
