package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"terraform-provider-threatintel/internal/client/transport"
	"terraform-provider-threatintel/internal/client/wire"
)

const (
	// taxii21Type is spelled exactly so: some servers refuse a space in it, and others a charset.
	taxii21Type = "application/taxii+json;version=2.1"

	envelopeStart, envelopeEnd = `{"objects":[`, `]}`
	// TAXII2EnvelopeSize is what a body holds beside its objects and the commas between them.
	TAXII2EnvelopeSize = len(envelopeStart) + len(envelopeEnd)

	longestPollWait = 5 * time.Second
)

// TAXII2Target names a collection of a TAXII 2.1 server.
type TAXII2Target struct {
	Root       TAXII2Root
	Collection string
}

func (t TAXII2Target) request(path ...string) request {
	r := t.Root.request(path...).accepting(taxii21Type).limitedTo(maxRecordSize)
	r.endsInSlash = true
	return r
}

// TAXII2Address is the collection's whole URL.
func (c *Client) TAXII2Address(t TAXII2Target) (string, error) {
	return c.target(t.request("collections", t.Collection))
}

// TAXII2Access is what this account may do with a collection.
type TAXII2Access struct {
	CanRead, CanWrite bool
	MaxContentLength  int // only a smaller body is sure to be taken; 0 if the server does not say
}

// TAXII2Access reads a collection's description, and that of its API root.
func (c *Client) TAXII2Access(ctx context.Context, t TAXII2Target) (TAXII2Access, error) {
	r := t.request("collections", t.Collection).free()
	return once(ctx, c, "taxii2 access "+r.key(), unscoped, func() (TAXII2Access, error) {
		collection, err := decode[TAXII2Collection](ctx, c, r)
		if err != nil {
			return TAXII2Access{}, err
		}
		if !collection.CanRead.Valid || !collection.CanWrite.Valid {
			return TAXII2Access{}, r.unusable("the answer is not a TAXII 2.1 collection: it lacks can_read or can_write")
		}
		root, err := decode[struct {
			MaxContentLength wire.Integer `json:"max_content_length"`
		}](ctx, c, t.request().free())
		return TAXII2Access{collection.CanRead.Value, collection.CanWrite.Value, int(max(root.MaxContentLength.Value, 0))}, err
	})
}

// EachTAXII2Object hands over a collection's objects of these types, and keeps none. A server may give other types too.
func (c *Client) EachTAXII2Object(ctx context.Context, t TAXII2Target, types []string, take func(json.RawMessage) error) error {
	r := t.request("collections", t.Collection, "objects").with(url.Values{"match[type]": {strings.Join(types, ",")}})
	list := newTAXII2List(c, r, true)
	for count := 0; list.more; {
		page, err := list.nextPage(ctx, taxii2PageSize)
		if err != nil {
			return err
		}
		for _, item := range page.items {
			if err := take(item); err != nil {
				return r.unusable("%s", err)
			}
		}
		list.size, count = 0, count+len(page.items) // The limit on size is for a reader that keeps them all.
		progress(ctx, "Reading TAXII objects", count)
	}
	return nil
}

// TAXII2Failure is a write whose final status counts failures. Which objects were stored is not known.
type TAXII2Failure struct {
	Request  string
	Failures int
	Message  string // the server's words about the first, if it gave any
}

func (e *TAXII2Failure) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("%s ended with %d of its objects failed: %s", e.Request, e.Failures, e.Message), ": ")
}

type taxii2Status struct {
	ID           wire.Text    `json:"id"`
	Status       wire.Text    `json:"status"`
	TotalCount   wire.Integer `json:"total_count"`
	SuccessCount wire.Integer `json:"success_count"`
	FailureCount wire.Integer `json:"failure_count"`
	PendingCount wire.Integer `json:"pending_count"`
	Failures     []struct {
		Message wire.Text `json:"message"`
	} `json:"failures"`
}

func (s taxii2Status) isPending() bool { return s.Status.Value == "pending" }

// AddTAXII2Objects sends objects after those that they refer to, and returns nil only if a complete status counts them all
// as successes. After an error any of them may be stored. Sending the same bytes again is safe, so the request is retried.
func (c *Client) AddTAXII2Objects(ctx context.Context, t TAXII2Target, referredTo, objects [][]byte) error {
	body := slices.Concat([]byte(envelopeStart), bytes.Join(slices.Concat(referredTo, objects), []byte(",")), []byte(envelopeEnd))
	r := t.request("collections", t.Collection, "objects").sending(http.MethodPost, taxii21Type, body)
	status, err := c.taxii2Status(ctx, r)
	least := int64(len(objects))
	if err == nil && status.isPending() {
		status, err = c.awaitTAXII2Status(ctx, t, r, status)
		least = 1 // The counts may now be those of the server's own job.
	}
	if err != nil {
		return err
	}
	if failures := max(int(status.FailureCount.Value), len(status.Failures)); failures > 0 {
		failure := &TAXII2Failure{Request: r.String(), Failures: failures}
		if len(status.Failures) > 0 {
			failure.Message = c.Redact(status.Failures[0].Message.Value)
		}
		return failure
	}
	if all := max(least, status.TotalCount.Value); status.SuccessCount.Value < all || status.PendingCount.Value > 0 {
		return r.unusable("the status is complete, but counts only %d of %d objects as stored", status.SuccessCount.Value, all)
	}
	return nil
}

// taxii2Status quotes nothing of an answer that it cannot use, since that may repeat what was sent.
func (c *Client) taxii2Status(ctx context.Context, r request) (status taxii2Status, err error) {
	r.Verbatim = true // Only the status says how the write went.
	body, err := c.send(ctx, r.free())
	if err == nil && (wire.Unmarshal(body, &status) != nil || !status.isPending() && status.Status.Value != "complete") {
		err = r.unusable("the answer is not a TAXII status that is pending or complete")
	}
	return status, err
}

// awaitTAXII2Status polls for as long as the server gets on, and for request_timeout after it last did.
func (c *Client) awaitTAXII2Status(ctx context.Context, t TAXII2Target, write request, status taxii2Status) (taxii2Status, error) {
	id, err := ParseSegment(status.ID.Value)
	if err != nil {
		return status, write.unusable("the status is pending, and has no id to ask for")
	}
	done, moved := int64(0), time.Now()
	for polls := 0; status.isPending(); polls++ {
		if now := status.SuccessCount.Value + status.FailureCount.Value; now > done {
			done, moved = now, time.Now()
		}
		if time.Since(moved) > c.config.RequestTimeout {
			return status, fmt.Errorf("the status of %s is still pending, and has not moved within request_timeout (%s)",
				write, c.config.RequestTimeout)
		}
		if err := transport.Sleep(ctx, min(transport.Backoff(polls), longestPollWait)); err != nil {
			return status, err
		}
		if status, err = c.taxii2Status(ctx, t.request("status", id)); err != nil {
			if refusal, ok := errors.AsType[*StatusError](err); ok && refusal.Status/100 == 4 { // It is about the poll, not the objects.
				err = write.unusable("its status was pending, and asking for it again gave %d", refusal.Status)
			}
			return status, err
		}
	}
	return status, nil
}
