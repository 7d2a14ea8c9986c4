package client

import (
	"errors"

	"terraform-provider-threatintel/internal/client/transport"
)

// What callers need of the transport to tell one failure from another.
type (
	// Service is the party that a request goes to.
	Service = transport.Service
	// StatusError is an answer that refuses a request.
	StatusError = transport.StatusError
	// AnswerError is an answer that cannot be used.
	AnswerError = transport.AnswerError
	// ConnectionError is a request that got no whole answer.
	ConnectionError = transport.ConnectionError
	// BudgetError is a read that max_records stopped.
	BudgetError = transport.BudgetError
)

// The services.
const (
	ThreatAPI     = transport.ThreatAPI
	EventsAPI     = transport.EventsAPI
	TokenEndpoint = transport.TokenEndpoint
	TAXII2        = transport.TAXII2
	RSS           = transport.RSS
	Public        = transport.Public
)

// MaxRetryAfter is the longest wait that a service can ask for.
const MaxRetryAfter = transport.MaxRetryAfter

// HasStatus reports whether the API, and not some web site, answered with this status.
func HasStatus(err error, status int) bool { return transport.HasStatus(err, status) }

// IsNotFound reports whether the API proved that it has no such thing.
func IsNotFound(err error) bool { return transport.IsNotFound(err) }

// WithoutMessage drops the service's words, which may repeat values that must not be shown.
func WithoutMessage(err error) error { return transport.WithoutMessage(err) }

// Outcome is what the result of a write proves.
type Outcome = transport.Outcome

// The outcomes of a write. After NotKnown, what the collection lists decides.
const (
	NotKnown     = transport.NotKnown
	Written      = transport.Written
	Refused      = transport.Refused
	AlreadyThere = transport.AlreadyThere
)

// OutcomeOf takes the error of a write, or nil.
func OutcomeOf(err error) Outcome {
	if _, unset := errors.AsType[*SettingsError](err); unset {
		return Refused
	}
	return transport.OutcomeOf(err)
}
