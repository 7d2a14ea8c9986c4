package transport

import (
	"context"
	"errors"
	"net/http"
	"regexp"
	"sync"
)

// stopper remembers the refusals that every later request would meet too, and sends none of those requests.
// Calls with wrong credentials can get an account locked.
type stopper struct {
	hasCredentials bool

	mu        sync.Mutex
	all       *StatusError            // wrong credentials, or a wait too long to sit out
	quota     *StatusError            // stops all that costs records
	endpoints map[string]*StatusError // those above the account's tier
}

func newStopper(o Options) *stopper {
	return &stopper{hasCredentials: o.Credentials != nil, endpoints: map[string]*StatusError{}}
}

// beforeCredentials saves a request the wait for its turn. A 401 that comes back this far is final, since the token has been renewed.
func (s *stopper) beforeCredentials(next Send) Send { return s.stopping(next, true) }

// afterTheWait catches the requests that were waiting for their turn when the refusal came.
func (s *stopper) afterTheWait(next Send) Send { return s.stopping(next, false) }

func (s *stopper) stopping(next Send, tokenWasRenewed bool) Send {
	return func(ctx context.Context, r Request) (Answer, error) {
		if earlier := s.refusalFor(r); earlier != nil {
			return Answer{}, earlier
		}
		answer, err := next(ctx, r)
		refusal, ok := errors.AsType[*StatusError](err)
		mayRenew := r.Service == EventsAPI && answer.Status == http.StatusUnauthorized && !tokenWasRenewed
		if ok && !refusal.Earlier && !r.Probe && !mayRenew {
			s.note(r, *refusal)
		}
		return answer, err
	}
}

func (s *stopper) refusalFor(r Request) *StatusError {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.all != nil:
		return s.all
	case s.quota != nil && !r.Free:
		return s.quota
	}
	return s.endpoints[r.Endpoint]
}

var (
	quotaWords = regexp.MustCompile(`(?i)quota`)
	tierWords  = regexp.MustCompile(`(?i)\b(tier|licen[cs]e|subscription|premium|paid)`)
)

func (s *stopper) note(r Request, refusal StatusError) {
	// A 402 means a spent quota or too low a tier. If it names both or neither, the endpoint decides.
	aboutTier := tierWords.MatchString(refusal.Message)
	if aboutTier == quotaWords.MatchString(refusal.Message) {
		aboutTier = r.Tiered
	}
	refusal.Earlier = true
	if r.Write {
		refusal.Message = "" // It may repeat what was written, which may be marked.
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	switch status := refusal.Status; {
	case status == http.StatusPaymentRequired && aboutTier:
		s.endpoints[r.Endpoint] = &refusal
	case status == http.StatusPaymentRequired:
		s.quota = &refusal
	case status == http.StatusUnauthorized && s.hasCredentials,
		refusal.Service == TokenEndpoint && (status == http.StatusBadRequest || status == http.StatusForbidden),
		isTemporary(status) && refusal.RetryAfter > MaxRetryAfter:
		s.all = &refusal
	}
}
