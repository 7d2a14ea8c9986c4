package sandbox

import (
	"net"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"
)

// Request is a request as the sandbox received it.
type Request struct {
	// Index is the request's place in the log, from 0.
	Index int
	// Time is when it arrived.
	Time   time.Time
	Method string
	// Path is decoded and starts with the service's prefix, as in /api/ipr/192.0.2.1.
	Path string
	// RawPath is the path as it was sent.
	RawPath string
	Query   url.Values
	Header  http.Header
	Body    []byte
}

// traffic is what the sandbox has seen. It has its own lock, so that a slow handler does not delay arrivals.
type traffic struct {
	mu          sync.Mutex
	requests    []Request
	connections int
	active      int
	peak        int
	injector    func(Request) *Fault

	// injecting runs one injector call at a time, so that an injector can keep state without a lock.
	injecting sync.Mutex
}

// Requests returns every request since the last ResetCounters, in order of arrival, failed ones included.
func (s *Server) Requests() []Request {
	defer s.traffic.lock()()
	return slices.Clone(s.traffic.requests)
}

// Connections returns how many connections were opened since the last ResetCounters.
func (s *Server) Connections() int {
	defer s.traffic.lock()()
	return s.traffic.connections
}

// PeakConcurrency returns the most requests that were awaiting an answer at once since the last ResetCounters.
func (s *Server) PeakConcurrency() int {
	defer s.traffic.lock()()
	return s.traffic.peak
}

// ResetCounters empties the request log and zeroes Connections, PeakConcurrency, RecordsServed and AttachmentsListed.
func (s *Server) ResetCounters() {
	defer s.lock()()
	defer s.traffic.lock()()
	s.quota.served, s.quota.listed = 0, 0
	s.traffic.requests, s.traffic.connections, s.traffic.peak = nil, 0, 0
}

func (t *traffic) lock() (unlock func()) {
	t.mu.Lock()
	return t.mu.Unlock
}

func (t *traffic) countConnection(_ net.Conn, state http.ConnState) {
	if state == http.StateNew {
		defer t.lock()()
		t.connections++
	}
}

// arrive logs a request.
func (t *traffic) arrive(r *http.Request, body []byte) Request {
	defer t.lock()()
	request := Request{
		Index: len(t.requests), Time: time.Now(), Method: r.Method, Path: r.URL.Path, RawPath: r.URL.EscapedPath(),
		Query: r.URL.Query(), Header: r.Header, Body: body,
	}
	t.requests = append(t.requests, request)
	t.active++
	t.peak = max(t.peak, t.active)
	return request
}

func (t *traffic) depart() {
	defer t.lock()()
	t.active--
}
