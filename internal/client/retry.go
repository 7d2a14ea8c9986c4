package client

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

	// A token can be revoked at any time, even a new one. More refusals than this are not about age.
	maxTokenRenewals = 2
)

// send returns the whole body of a 2xx answer, retrying where that is safe and may help.
func (c *Client) send(ctx context.Context, r request) ([]byte, error) {
	target, err := c.target(r)
	if err != nil {
		return nil, err
	}
	for retries, renewals := 0, 0; ; {
		authorization, err := c.authorization(ctx, r.service)
		if err != nil {
			return nil, err
		}
		body, err := c.attempt(ctx, r, target, authorization, retries)
		if r.service == EventsAPI && HasStatus(err, http.StatusUnauthorized) && renewals < maxTokenRenewals {
			renewals++
			c.tokens.reject(authorization)
			continue
		}
		if err == nil || retries >= c.config.MaxRetries || !retryable(r, err) {
			return body, err
		}
		wait := retryDelay(err, retries)
		retries++
		tflog.Info(ctx, "Retrying a request", map[string]any{"request": r.String(), "retry": retries, "wait": wait.String()})
		if sleep(ctx, wait) != nil {
			return nil, errors.Join(ctx.Err(), err)
		}
	}
}

func retryable(r request, err error) bool {
	if r.write && !SurelyRefused(err) {
		return false
	}
	if answer, ok := errors.AsType[*StatusError](err); ok {
		passing := answer.Status == http.StatusTooManyRequests || answer.Status == http.StatusRequestTimeout ||
			answer.Status >= http.StatusInternalServerError
		return passing && answer.RetryAfter <= MaxRetryAfter
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return false
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok && lookup.IsNotFound {
		return false
	}
	_, broken := errors.AsType[*ConnectionError](err)
	return broken && !errors.Is(err, context.Canceled) && !errors.Is(err, http.ErrSchemeMismatch)
}

// retryDelay doubles with each retry, and is never less than the service asked for.
func retryDelay(err error, retries int) time.Duration {
	ceiling := min(firstBackoff<<min(retries, 10), maxBackoff)
	delay := ceiling/2 + rand.N(ceiling/2) //nolint:gosec // Jitter needs no secrecy.
	if answer, ok := errors.AsType[*StatusError](err); ok {
		return max(delay, answer.RetryAfter)
	}
	return delay
}

// retryAfter reads the header in both its forms: seconds, and a date by the server's clock.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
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

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(duration):
		return nil
	}
}
