package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/stixexport"
)

const (
	// A batch stays far below what servers advertise, since a proxy before them, or their own parser, may allow less.
	maxBatchObjects = 1000
	maxBatchBytes   = 1_000_000
	// maxRejections is how many objects a server may refuse, each on its own, before it is taken to refuse them all.
	maxRejections = 5
)

// RejectedError names the objects that a server refused when each was sent on its own.
type RejectedError struct {
	Values []string // "a hidden value" stands for each that must not be shown
	Cause  error    // of the first
}

func (e *RejectedError) Error() string {
	return fmt.Sprintf("the server did not take %s: %v", strings.Join(e.Values, ", "), e.Cause)
}

// Send makes the change. The ledger records each version before it goes, so it must be saved after an error too.
// No error names or quotes a value for which hidden holds.
func (c Collection) Send(ctx context.Context, l *Ledger, change *Change, hidden func(Content) bool) error {
	if change.Len() == 0 {
		return nil
	}
	access, err := c.Client.TAXII2Access(ctx, c.Target)
	if err != nil {
		return err
	}
	defer func() { l.head.Seed = uuid.New() }()
	s := sender{
		Collection: c, ledger: l, hidden: hidden, revoking: map[indicator.Key]int{},
		limit: min(cmp.Or(access.MaxContentLength, maxBatchBytes), maxBatchBytes),
	}
	for _, step := range change.steps {
		s.quiet = s.quiet || hidden(step.content)
		if step.revokes {
			s.revoking[step.content.Key]++
		}
	}
	for done := 0; done < change.Len() && len(s.rejected.Values) < maxRejections; {
		batch, taken := s.fill(change.steps[done:])
		if err := s.send(ctx, batch); err != nil {
			return err
		}
		done += taken
		tflog.Info(ctx, "Publishing TAXII objects", map[string]any{"done": done})
	}
	if len(s.rejected.Values) > 0 {
		return &s.rejected
	}
	return nil
}

type sender struct {
	Collection
	ledger *Ledger
	hidden func(Content) bool
	quiet  bool // some value is hidden, and the server's words might repeat it
	limit  int  // a body must be smaller than this

	revoking map[indicator.Key]int // the revocations of each value that are not yet proved
	rejected RejectedError
}

type outgoing struct {
	*version
	text []byte
}

// fill makes a batch of the first steps, and says how many it has dealt with.
func (s *sender) fill(steps []step) (batch []outgoing, taken int) {
	now, createdBy := millis(s.Client.Now().UnixMilli()), s.Producer.identityID()
	size, marked := client.TAXII2EnvelopeSize+len(s.Producer.identity()), map[tlp.Level]bool{tlp.Unmarked: true}
	for ; taken < len(steps) && len(batch) < maxBatchObjects; taken++ {
		// A value's new object waits until its old one is revoked: some servers merge objects by their pattern.
		if step := steps[taken]; step.old == nil && s.revoking[step.content.Key] > 0 {
			if len(batch) > 0 {
				break
			}
			continue // The revocation was refused.
		}
		v := steps[taken].version(s.ledger, now)
		next := outgoing{v, v.object(createdBy).text()}
		if size += len(",") + len(next.text); !marked[v.TLP] {
			_, definition := stixexport.Marking(v.TLP)
			size, marked[v.TLP] = size+len(",")+len(definition), true
		}
		if size >= s.limit && len(batch) > 0 {
			break
		}
		batch = append(batch, next)
	}
	return batch, taken
}

// send halves a batch that the server finds fault with, until the objects at fault stand alone.
func (s *sender) send(ctx context.Context, batch []outgoing) error {
	if len(batch) == 0 || len(s.rejected.Values) >= maxRejections {
		return nil
	}
	objects, size := make([][]byte, len(batch)), 0
	for i, next := range batch {
		s.ledger.record(next.version)
		objects[i], size = next.text, size+len(next.text)
	}
	err := s.post(ctx, s.referredTo(batch), objects)
	_, counted := errors.AsType[*client.TAXII2Failure](err)
	tooLarge := hasStatus(err, http.StatusRequestEntityTooLarge)
	switch {
	case err == nil:
		for _, sent := range batch {
			s.settle(sent.version)
		}
	case !counted && !tooLarge && !hasStatus(err, http.StatusBadRequest, http.StatusConflict, http.StatusUnprocessableEntity):
		return err
	case len(batch) == 1:
		if s.post(ctx, nil, s.referredTo(batch)) != nil { // The object is at fault only if the rest is taken without it.
			return err
		}
		s.reject(batch[0].version, err)
	default:
		if tooLarge {
			s.limit = min(s.limit, size/2)
		}
		if err := s.send(ctx, batch[:len(batch)/2]); err != nil {
			return err
		}
		return s.send(ctx, batch[len(batch)/2:])
	}
	return nil
}

// hasStatus also takes the answer of a proxy before the server.
func hasStatus(err error, statuses ...int) bool {
	answer, ok := errors.AsType[*client.StatusError](err)
	return ok && slices.Contains(statuses, answer.Status)
}

// referredTo is the identity and the markings. They go with every batch, since a server may have dropped them.
func (s *sender) referredTo(batch []outgoing) [][]byte {
	objects, marked := [][]byte{s.Producer.identity()}, map[tlp.Level]bool{tlp.Unmarked: true}
	for _, next := range batch {
		if !marked[next.TLP] {
			_, definition := stixexport.Marking(next.TLP)
			objects, marked[next.TLP] = append(objects, definition), true
		}
	}
	return objects
}

func (s *sender) post(ctx context.Context, referredTo, objects [][]byte) error {
	err := s.Client.AddTAXII2Objects(ctx, s.Target, referredTo, objects)
	if !s.quiet {
		return err
	}
	if failure, ok := errors.AsType[*client.TAXII2Failure](err); ok {
		failure.Message = ""
	}
	return client.WithoutMessage(err)
}

func (s *sender) settle(v *version) {
	if v.Unproven, v.Rejected = false, false; v.Revoked {
		delete(s.ledger.versions, v.ID)
		s.revoking[v.Key]--
	}
}

func (s *sender) reject(v *version, cause error) {
	if v.Revoked && v.Rejected { // The server took the value in no form, so nothing is left to revoke.
		s.settle(v)
		return
	}
	v.Rejected = v.Modified == v.Created
	name := v.Value
	if s.hidden(v.Content) {
		name = "a hidden value"
	}
	s.rejected.Values, s.rejected.Cause = append(s.rejected.Values, name), cmp.Or(s.rejected.Cause, cause)
}
