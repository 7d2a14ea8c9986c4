package sandbox

import (
	"cmp"
	"compress/gzip"
	"context"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const maxRequestBytes = 128 << 20

// Fault replaces or spoils the answer to one request.
//
// With Status, Body or Drop the request has no effect unless AfterEffect is set. The other fields alone spoil the
// service's own answer, so the request does take effect.
type Fault struct {
	// Status replaces the answer; it is 200 if only Body is given.
	Status int
	// Body is the replacement's body, served as JSON unless Header gives a Content-Type.
	Body string
	// Header is added to the answer.
	Header http.Header
	// Repeat is added to Body Times times, and then End. The whole is sent compressed, as a small answer that unpacks to a huge one.
	Repeat, End string
	Times       int
	// Drop closes the connection without an answer.
	Drop bool
	// CutBody closes the connection halfway through the body.
	CutBody bool
	// Stall goes silent halfway through the body, until the client gives up.
	Stall bool
	// Delay comes before the answer, and before the request takes effect unless AfterEffect is set.
	Delay time.Duration
	// AfterEffect lets the request take effect before it fails.
	AfterEffect bool
}

// Inject asks choose about every later request; a nil Fault serves it normally, and a nil choose ends injection.
// Calls to choose never overlap, and it may call the Server's methods.
func (s *Server) Inject(choose func(Request) *Fault) {
	defer s.traffic.lock()()
	s.traffic.injector = choose
}

func (t *traffic) faultFor(request Request) Fault {
	t.mu.Lock()
	choose := t.injector
	t.mu.Unlock()
	if choose == nil {
		return Fault{}
	}
	t.injecting.Lock()
	defer t.injecting.Unlock()
	if fault := choose(request); fault != nil {
		return *fault
	}
	return Fault{}
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	if err != nil {
		w.WriteHeader(http.StatusRequestEntityTooLarge)
		return
	}
	answer, fault := s.answer(r, body)
	if fault.Drop {
		dropConnection()
	}
	if fault.Times > 0 {
		sendCompressed(w, fault)
		return
	}
	if answer.contentType != "" {
		w.Header().Set("Content-Type", answer.contentType)
	}
	w.Header().Set("Content-Length", strconv.Itoa(len(answer.body)))
	for name, value := range answer.header {
		w.Header().Set(name, value)
	}
	for name, values := range fault.Header {
		w.Header()[http.CanonicalHeaderKey(name)] = values
	}
	if fault.CutBody || fault.Stall {
		sendHalf(w, answer)
		if fault.Stall {
			<-r.Context().Done()
		}
		dropConnection()
	}
	w.WriteHeader(answer.status)
	_, _ = w.Write(answer.body)
}

// answer logs a request, waits, and lets it take effect as far as its fault allows.
func (s *Server) answer(r *http.Request, body []byte) (response, Fault) {
	request := s.traffic.arrive(r, body)
	defer s.traffic.depart()
	fault := s.traffic.faultFor(request)
	replaced := fault.Status != 0 || fault.Body != "" || fault.Drop

	var answer response
	if fault.AfterEffect {
		answer = s.dispatch(request)
	}
	wait(r.Context(), s.latency+fault.Delay)
	switch {
	case replaced:
		answer = response{status: cmp.Or(fault.Status, http.StatusOK), contentType: jsonType, body: []byte(fault.Body)}
	case !fault.AfterEffect:
		answer = s.dispatch(request)
	}
	return answer, fault
}

func wait(ctx context.Context, d time.Duration) {
	if d <= 0 {
		return
	}
	select {
	case <-time.After(d):
	case <-ctx.Done():
		dropConnection()
	}
}

// sendHalf promises more bytes than it sends, even of an empty body.
func sendHalf(w http.ResponseWriter, answer response) {
	w.Header().Set("Content-Length", strconv.Itoa(max(len(answer.body), 1)))
	w.WriteHeader(answer.status)
	_, _ = w.Write(answer.body[:len(answer.body)/2])
	_ = http.NewResponseController(w).Flush()
}

func sendCompressed(w http.ResponseWriter, fault Fault) {
	const timesPerWrite = 4096
	w.Header().Set("Content-Type", jsonType)
	w.Header().Set("Content-Encoding", "gzip")
	packer, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
	_, err := io.WriteString(packer, fault.Body)
	for left := fault.Times; left > 0 && err == nil; left -= timesPerWrite {
		_, err = io.WriteString(packer, strings.Repeat(fault.Repeat, min(left, timesPerWrite)))
	}
	_, _ = io.WriteString(packer, fault.End)
	_ = packer.Close()
}

func dropConnection() { panic(http.ErrAbortHandler) }
