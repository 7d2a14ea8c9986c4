package transport

import (
	"context"
	"crypto/tls"
	"errors"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"
)

const (
	firstBackoff = 250 * time.Millisecond
	maxBackoff   = 30 * time.Second

	// MaxRetryAfter is the longest wait that the service can ask for; a longer one fails the request.
	MaxRetryAfter = 5 * time.Minute
)

// retriedAlready marks the failure of another Request, such as the one for a token, which has had its own retries.
type retriedAlready struct{ error }

func (e retriedAlready) Unwrap() error { return e.error }

// retrying is written by hand because it must know which writes are safe to repeat.
func retrying(maxRetries int) layer {
	return func(next Send) Send {
		return func(ctx context.Context, r Request) (Answer, error) {
			for ; ; r.retries++ {
				answer, err := next(ctx, r)
				if err == nil || r.retries >= maxRetries || !retryable(r, err) {
					return answer, err
				}
				wait := Backoff(r.retries)
				if refusal, ok := errors.AsType[*StatusError](err); ok {
					wait = max(wait, refusal.RetryAfter)
				}
				tflog.Info(ctx, "Retrying a request", map[string]any{"request": r.String(), "retry": r.retries + 1, "wait": wait.String()})
				if Sleep(ctx, wait) != nil {
					return Answer{}, errors.Join(ctx.Err(), err)
				}
			}
		}
	}
}

func retryable(r Request, err error) bool {
	if _, over := errors.AsType[retriedAlready](err); over || r.Write && OutcomeOf(err) != Refused {
		return false
	}
	if answer, ok := errors.AsType[*StatusError](err); ok {
		return isTemporary(answer.Status) && answer.RetryAfter <= MaxRetryAfter
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return false
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok && lookup.IsNotFound {
		return false
	}
	connection, broken := errors.AsType[*ConnectionError](err)
	return broken && !connection.WantsCertificate() && !errors.Is(err, context.Canceled) && !errors.Is(err, http.ErrSchemeMismatch)
}

func isTemporary(status int) bool {
	return status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status >= http.StatusInternalServerError
}

// Backoff is the wait after this many retries. It doubles with each.
func Backoff(retries int) time.Duration {
	ceiling := min(firstBackoff<<min(retries, 10), maxBackoff)
	return ceiling/2 + rand.N(ceiling/2) //nolint:gosec // Jitter needs no secrecy.
}

// retryAfter reads the header in both its forms: seconds, and a date by the server's clock.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second // ParseUint gives at most 32 bits, also for a larger number.
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	if now, err := http.ParseTime(header.Get("Date")); err == nil {
		return until.Sub(now)
	}
	return time.Until(until)
}

// Sleep waits, unless the context ends first.
func Sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(duration):
		return nil
	}
}
