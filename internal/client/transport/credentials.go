package transport

import (
	"context"
	"encoding/base64"
	"maps"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	bearerPrefix = "Bearer "

	// renewalMargin is how long before its end a token is replaced.
	renewalMargin = 30 * time.Second

	// A token can be revoked at any time, even a new one. More refusals than this are not about age.
	maxTokenRenewals = 2
)

// Credentials give a request its Authorization header.
type Credentials interface {
	header(ctx context.Context) (string, error)
	// renew drops a header that was refused, and reports whether another can be had.
	renew(refused string) bool
}

func authorizing(credentials Credentials) layer {
	return func(next Send) Send {
		if credentials == nil {
			return next
		}
		return func(ctx context.Context, r Request) (Answer, error) {
			if r.Service == TokenEndpoint {
				return next(ctx, r) // It has the client's secret in its body.
			}
			header := http.Header{}
			maps.Copy(header, r.Header)
			r.Header = header
			for renewals := 0; ; renewals++ {
				authorization, err := credentials.header(ctx)
				if err != nil {
					return Answer{}, retriedAlready{err}
				}
				header.Set("Authorization", authorization)
				answer, err := next(ctx, r)
				if !HasStatus(err, http.StatusUnauthorized) || renewals == maxTokenRenewals || !credentials.renew(authorization) {
					return answer, err
				}
			}
		}
	}
}

// fixed is a header that is the same for the whole run.
type fixed string

// Basic is a key and a password, which it adds to the secrets.
func Basic(key, password string, secrets *Secrets) Credentials {
	encoded := base64.StdEncoding.EncodeToString([]byte(key + ":" + password))
	secrets.Add(key, password)
	if key != "" {
		secrets.Add(encoded)
	}
	return fixed("Basic " + encoded)
}

// Token is a bearer token that cannot be renewed, which it adds to the secrets.
func Token(token string, secrets *Secrets) Credentials {
	secrets.Add(token)
	return fixed(bearerPrefix + token)
}

func (f fixed) header(context.Context) (string, error) { return string(f), nil }
func (f fixed) renew(string) bool                      { return false }

// TokenSource asks for a new access token.
type TokenSource func(context.Context) (token string, life time.Duration, err error)

type bearer struct {
	source   TokenSource
	secrets  *Secrets
	renewing *semaphore.Weighted // lets one caller at a time ask for a token

	mu      sync.Mutex
	token   string
	renewAt time.Time
}

// Bearer keeps an access token fresh, and adds each one to the secrets.
func Bearer(source TokenSource, secrets *Secrets) Credentials {
	return &bearer{source: source, secrets: secrets, renewing: semaphore.NewWeighted(1)}
}

func (b *bearer) header(ctx context.Context) (string, error) {
	if err := b.renewing.Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer b.renewing.Release(1)

	if token, fresh := b.cached(); fresh {
		return bearerPrefix + token, nil
	}
	token, life, err := b.source(ctx)
	if err != nil {
		return "", err
	}
	b.secrets.Add(token)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.token, b.renewAt = token, time.Now().Add(life-min(renewalMargin, life/2))
	return bearerPrefix + token, nil
}

func (b *bearer) cached() (token string, fresh bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.token, time.Now().Before(b.renewAt)
}

func (b *bearer) renew(refused string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if refused == bearerPrefix+b.token { // Otherwise another request has replaced it already.
		b.renewAt = time.Time{}
	}
	return true
}
