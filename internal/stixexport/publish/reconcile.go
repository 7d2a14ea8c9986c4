package publish

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/google/uuid"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/client/wire"
	"terraform-provider-threatintel/internal/indicator"
)

// Collection is one producer's part of a TAXII 2.1 collection.
type Collection struct {
	Client   *client.Client
	Target   client.TAXII2Target
	Producer Producer
	// Blind treats the collection as write-only even if it can be read.
	Blind bool
}

// Reconcile brings the ledger in line with what the collection shows, if it can be read. After an error the ledger is as it was.
func (c Collection) Reconcile(ctx context.Context, l *Ledger) (changed bool, err error) {
	address, err := c.Client.TAXII2Address(c.Target)
	if err != nil {
		return false, err
	}
	moved := address != l.head.Address
	readable, err := c.readable(ctx)
	if err != nil {
		return false, err
	}
	if readable {
		shown, err := c.list(ctx)
		if err != nil {
			return false, err
		}
		changed = l.reconcile(shown, millis(c.Client.Now().UnixMilli()))
	} else if moved { // What another server proved is no proof here.
		for _, v := range l.versions {
			v.Unproven = true
		}
	}
	l.head.Address = address
	return changed || moved, nil
}

func (c Collection) readable(ctx context.Context) (bool, error) {
	if c.Blind {
		return false, nil
	}
	access, err := c.Client.TAXII2Access(ctx, c.Target)
	return access.CanRead, err
}

// list returns the current version of each of the producer's objects.
func (c Collection) list(ctx context.Context) (map[uuid.UUID]*version, error) {
	shown, own := map[uuid.UUID]*version{}, c.Producer.identityID()
	err := c.Client.EachTAXII2Object(ctx, c.Target, []string{indicatorType, vulnerabilityType}, func(text json.RawMessage) error {
		var author struct {
			Type wire.Text
			ID   wire.Text `json:"created_by_ref"`
		}
		_ = wire.Unmarshal(text, &author) // What others sent may have any shape.
		if author.ID.Value != own || author.Type.Value != indicatorType && author.Type.Value != vulnerabilityType {
			return nil
		}
		var o object
		if err := wire.Unmarshal(text, &o); err != nil {
			return err
		}
		v, err := o.version()
		if err != nil {
			return err
		}
		// A revocation is final, even if the server took a later version.
		if other := shown[v.ID]; other == nil || v.Revoked || !other.Revoked && v.Modified > other.Modified {
			shown[v.ID] = v
		}
		return nil
	})
	// An error may quote any object, whatever its marking.
	if answer, ok := errors.AsType[*client.AnswerError](err); ok {
		return nil, &client.AnswerError{Request: answer.Request, Problem: "the list of objects is malformed or incomplete"}
	}
	return shown, client.WithoutMessage(err)
}

func (l *Ledger) reconcile(shown map[uuid.UUID]*version, now millis) (changed bool) {
	latest := l.head.Latest
	for id, v := range shown {
		if id == l.newID(v.Key) { // A run whose state was lost has used the seed.
			l.head.Seed, changed = uuid.New(), true
		}
	}
	for id, v := range l.versions {
		before, there := *v, shown[id]
		switch {
		case there == nil: // A server may well drop what has expired.
			v.Unproven = v.Unproven || !v.hasExpired(now)
		case there.Revoked:
			delete(l.versions, id)
		case there.Modified >= v.Modified && v.Revoked: // The revocation must be the latest version.
			v.Modified, v.Unproven = there.Modified+1, true
		case there.Modified > v.Modified, there.Modified == v.Modified && v.Unproven: // The server keeps the first that it got.
			there.Key = v.Key
			*v = *there
		default:
			v.Unproven, v.Rejected = there.Modified < v.Modified, false
		}
		l.head.Latest = max(l.head.Latest, v.Modified)
		changed = changed || *v != before || l.versions[id] == nil
		delete(shown, id)
	}
	for _, v := range shown {
		if v.Revoked || v.Key == (indicator.Key{}) {
			continue
		}
		// What is newer than the ledger came from a run whose state was lost. What is older has left it by
		// a revocation, which the server has lost and its readers may have seen.
		if v.Modified <= latest {
			v.Revoked, v.Modified, v.Unproven = true, max(now, v.Modified+1), true
		}
		l.record(v)
		changed = true
	}
	return changed
}

func (c Content) hasExpired(now millis) bool { return c.ValidUntil != 0 && c.ValidUntil <= now }
