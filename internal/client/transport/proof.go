package transport

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"

	"terraform-provider-threatintel/internal/base/memo"
)

// prover is the one place that decides what an answer proves:
//
//   - done: a 2xx whose body, for a write, is empty or plainly a success, and for a read, reports no failure. The error is nil.
//   - absent: a 404 from an API that is seen to answer. IsNotFound holds.
//   - not known: everything else. It is an error, and the caller changes nothing.
type prover struct {
	secrets  *Secrets
	probe    func(context.Context) error
	probed   *memo.Memo
	answered atomic.Bool // the API gave a good answer in this run
}

func newProver(o Options) *prover {
	return &prover{secrets: o.Secrets, probe: o.Probe, probed: memo.New(func(error) bool { return true })}
}

func (p *prover) proving(next Send) Send {
	return func(ctx context.Context, r Request) (Answer, error) {
		answer, err := next(ctx, r)
		if r.AskTwice && IsNotFound(err) {
			answer, err = next(ctx, r)
		}
		switch {
		case err == nil:
			err = p.proveDone(r, answer)
		case IsNotFound(err) && !r.Probe && !r.NoAbsence:
			err = p.proveAbsent(ctx, err)
		}
		if err != nil {
			answer.Body = nil
		}
		return answer, err
	}
}

func (p *prover) proveDone(r Request, answer Answer) error {
	if r.Verbatim {
		return nil
	}
	page := IsWebPage(answer.Body)
	if page && r.Write {
		return r.unusable("the answer is a web page, so the write may not have reached the API")
	}
	words, failed := failureIn(answer.Body, r.Shaped)
	if r.Write && !r.Shaped {
		words, failed = string(answer.Body[:min(len(answer.Body), maxErrorSize)]), !confirms(r, answer.Body)
	}
	if failed {
		return &StatusError{Service: r.Service, Request: r.String(), Status: answer.Status, Message: p.secrets.Redact(words)}
	}
	if !page && !r.Probe && len(answer.Body) > 0 {
		p.answered.Store(true)
	}
	return nil
}

// proveAbsent lets a 404 stand only if the API is there: under a mistyped base_url, every path is a 404.
func (p *prover) proveAbsent(ctx context.Context, notFound error) error {
	if p.answered.Load() {
		return notFound
	}
	_, err := memo.Once(ctx, p.probed, "probe", "", func() (struct{}, error) { return struct{}{}, p.probe(ctx) })
	if err == nil || p.answered.Load() {
		return notFound
	}
	if refusal, ok := errors.AsType[*StatusError](err); !ok || refusal.Status != http.StatusNotFound {
		return err
	}
	refusal, _ := errors.AsType[*StatusError](notFound)
	wrongAddress := *refusal
	wrongAddress.NotAPI = true
	return &wrongAddress
}

// IsNotFound reports whether the threat intelligence API has no such thing. No other service's 404 means that.
func IsNotFound(err error) bool {
	refusal, ok := errors.AsType[*StatusError](err)
	return ok && refusal.Status == http.StatusNotFound && refusal.Service == ThreatAPI && !refusal.NotAPI
}
