// Package transport carries requests to the services. Each service has its own chain of layers, which New lays out.
package transport

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/hashicorp/go-cleanhttp"
	"golang.org/x/sync/semaphore"
)

// Service is the party that a request goes to.
type Service int

// The services. Public is any address that a user names; like RSS it gets no credentials.
const (
	ThreatAPI Service = iota
	EventsAPI
	TokenEndpoint
	TAXII2
	RSS
	Public
)

// Request is one exchange, before retries.
type Request struct {
	Service Service
	Method  string
	URL     string
	Path    string // names the request in logs and errors, which leave out the host and the query
	Header  http.Header
	Body    []byte

	MaxSize  int // of the answer, after decompression
	MaxItems int // in all lists of a JSON answer

	// Stream, if set, reads a 2xx answer as it arrives, once for each try. What it returns stands for the body.
	Stream func(io.Reader) ([]byte, error)

	Endpoint string // a 402 about the tier stops the requests that have the same one
	Traits

	retries int // made so far
}

// Traits tell the layers how to treat a request.
type Traits struct {
	Write        bool // repeat it only when it was surely refused
	Items        int  // how many things a write holds, if that is known; an answer that counts otherwise does not prove it
	Shaped       bool // the caller checks that the answer is the record that it expects, whose status may be its own data
	MayLeaveHost bool // follow a redirect to another host, without credentials
	Verbatim     bool // the answer is a user's file, in which "error" means nothing
	AskTwice     bool // believe a 404 only if it comes twice, since a stray one would lead to a write that cannot be undone
	Tiered       bool // not every subscription has the endpoint
	Free         bool // it costs no quota
	NoAbsence    bool // the caller never takes a 404 as absence, so a 404 starts no probe
	Bulk         bool // its rows are many, flat and counted by the reader, so it has no limit on items and waits for no large answer
	Probe        bool // it only shows whether the API is there
}

func (r Request) String() string { return r.Method + " " + r.Path }

func (r Request) unusable(format string, args ...any) error {
	return &AnswerError{Request: r.String(), Problem: fmt.Sprintf(format, args...)}
}

// Answer is what a service sent. Beside a *StatusError it has a status and a header, and no body.
type Answer struct {
	Status int
	Header http.Header
	Body   []byte
}

// Send makes a request. Only an answer that proves it done gives no error.
type Send func(context.Context, Request) (Answer, error)

// layer adds one concern to a Send.
type layer func(next Send) Send

// Options are what differs from one service to the next, and the limits of the provider block.
type Options struct {
	Network     http.RoundTripper
	Credentials Credentials // nil sends none
	Secrets     *Secrets
	UserAgent   string

	// Probe returns nil if the API answers. The threat intelligence API needs one, and it runs at most once.
	Probe func(context.Context) error

	RequestsPerMinute, MaxConcurrency, MaxRetries int
	Timeout                                       time.Duration
}

// New returns the chain for one service. A request passes the layers from top to bottom, and its answer comes back up.
func New(o Options) Send {
	proof, stop, pace := newProver(o), newStopper(o), newLimiter(o.RequestsPerMinute, o.MaxConcurrency)
	layers := []layer{
		proof.proving,              // decides between done, absent and not known
		retrying(o.MaxRetries),     // repeats what is safe to repeat
		stop.beforeCredentials,     // sends nothing more after wrong credentials or a spent quota
		authorizing(o.Credentials), // adds the credentials, and renews a refused token
		pace.limiting,              // holds requests_per_minute and max_concurrency, and waits out a 429
		stop.afterTheWait,          // the same again, for the requests that were waiting for their turn
		logging,
	}
	// The end of the chain is one HTTP exchange, within the timeout and the size cap.
	send := exchanger{Options: o, limiter: pace, largeTurn: semaphore.NewWeighted(1)}.exchange
	for _, wrap := range slices.Backward(layers) {
		send = wrap(send)
	}
	return send
}

// NewNetwork returns a pool of connections that speak TLS 1.2 or newer. Nil roots mean the system's.
// Any host that asks is shown the certificate, so a pool that has one must serve one host alone.
func NewNetwork(roots *x509.CertPool, certificate *tls.Certificate, connectionsPerHost int) http.RoundTripper {
	pool := cleanhttp.DefaultPooledTransport()
	pool.TLSClientConfig = &tls.Config{MinVersion: tls.VersionTLS12, RootCAs: roots}
	if certificate != nil {
		pool.TLSClientConfig.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return certificate, nil }
	}
	pool.MaxConnsPerHost, pool.MaxIdleConnsPerHost, pool.MaxIdleConns = connectionsPerHost, connectionsPerHost, 0
	return pool
}
