package transport

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"
)

// StatusError is an answer outside 2xx, or one whose body does not prove the request done.
type StatusError struct {
	Service    Service
	Request    string // method and path
	Status     int
	Message    string // the service's own words, shortened and without credentials
	NotAPI     bool   // something other than the API answered, such as a web site
	RetryAfter time.Duration
	Earlier    bool // the answer was to an earlier request, and this one was not sent
}

func (e *StatusError) Error() string {
	text := fmt.Sprintf("%s answered %d %s", e.Request, e.Status, http.StatusText(e.Status))
	if e.Status/100 == 2 {
		text += ", but not with a plain success"
	}
	if e.Earlier {
		text = "it was not tried, since " + text
	}
	if e.Message != "" {
		text += ": " + e.Message
	}
	return text
}

// HasStatus reports whether the API, and not some web site, answered with this status.
func HasStatus(err error, status int) bool {
	answer, ok := errors.AsType[*StatusError](err)
	return ok && answer.Status == status && !answer.NotAPI && answer.Service != TokenEndpoint
}

// WithoutMessage drops the service's words, which may repeat values that must not be shown.
func WithoutMessage(err error) error {
	if answer, ok := errors.AsType[*StatusError](err); ok {
		quiet := *answer
		quiet.Message = ""
		return &quiet
	}
	return err
}

// ConnectionError is a request that got no whole answer.
type ConnectionError struct {
	Request string
	Host    string
	Sent    bool // whether any of it may have reached the service
	Err     error
}

func (e *ConnectionError) Error() string {
	return fmt.Sprintf("%s to %s failed: %v", e.Request, e.Host, e.Err)
}

func (e *ConnectionError) Unwrap() error { return e.Err }

// WantsCertificate reports whether the server ended the TLS handshake over the client's certificate, or the lack of one.
func (e *ConnectionError) WantsCertificate() bool {
	alert, ok := errors.AsType[*net.OpError](e.Err)
	return ok && alert.Op == "remote error" && strings.Contains(alert.Err.Error(), "certificate")
}

// AnswerError is an answer that cannot be used: malformed, too large, or a redirect that is not safe.
type AnswerError struct {
	Request string
	Problem string
}

func (e *AnswerError) Error() string { return e.Request + ": " + e.Problem }

// BudgetError says that a read would pass max_records, or has.
type BudgetError struct {
	Limit, Spent int
	Needed       int // at least this many more; 0 when an answer of unknown size passed the limit
}

func (e *BudgetError) Error() string {
	if e.Needed == 0 {
		return fmt.Sprintf("max_records is %d, and an answer whose size could not be known beforehand brought this run to %d",
			e.Limit, e.Spent)
	}
	return fmt.Sprintf("max_records is %d, this run has read %d, and this read needs at least %d more", e.Limit, e.Spent, e.Needed)
}
