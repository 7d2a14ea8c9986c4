package client

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// maxStaleEventPages is how many pages in a row may bring no new event, whatever their cursors say.
const maxStaleEventPages = 2

// EventQuery selects adaptive risk events.
type EventQuery struct {
	From, To        time.Time
	RiskLevels      []string // upper case; empty means all
	ApplicationName string
	Limit           int      // of the events to keep; 0 keeps none. All are counted.
	GroupBy         []string // of EventFields
	Identities      bool
}

// Events is the answer to an EventQuery.
type Events struct {
	Items       []Event // newest first
	Total       int
	ByRiskLevel map[string]int
	Groups      []EventGroup // largest first
	Truncated   bool

	// Applications has the names in all events that were read, those that the query leaves out included.
	Applications map[string]bool
}

// Events follows the cursor to the end of the window.
func (c *Client) Events(ctx context.Context, q EventQuery) (Events, error) {
	return once(ctx, c, fmt.Sprintf("events %#v", q), unscoped, func() (Events, error) {
		tally := newEventTally(q)
		err := c.readEvents(ctx, tally, q)
		if _, short := errors.AsType[*ShortListError](err); short && q.levelFilter() != "" {
			// The service's count may ignore its filter. Without the filter, the two can be compared.
			unfiltered := q
			unfiltered.RiskLevels, tally = nil, newEventTally(q)
			err = c.readEvents(ctx, tally, unfiltered)
		}
		if _, spent := errors.AsType[*BudgetError](err); spent {
			err = fmt.Errorf("the counts need every event of the window, whatever limit is, but %w", err)
		}
		if err != nil {
			return Events{}, err
		}
		slices.SortStableFunc(tally.Items, func(a, b Event) int { return b.Time.Value.Compare(a.Time.Value) })
		tally.Groups = tally.groups.largestFirst()
		return tally.Events, nil
	})
}

func (c *Client) readEvents(ctx context.Context, t *eventTally, q EventQuery) error {
	cursors := map[eventCursor]bool{}
	counted, stalePages := int64(0), 0
	for cursor := (eventCursor{}); ; {
		page, err := c.eventPage(ctx, q, cursor)
		if err != nil {
			return err
		}
		if len(cursors) == 0 { // A later count may include events that were indexed behind the cursor during the read.
			counted = page.SearchAfter.TotalEvents.Value
		}
		if len(page.Events) == 0 {
			return c.checkLength(ctx, q.request(cursor, 0), counted, t.received)
		}
		next := page.next()
		if page.isWhole() && len(cursors) == 1 && cursors[next] {
			return nil // The service does not page, and this is its first answer again.
		}

		known := len(t.seen)
		for _, event := range page.Events {
			t.add(event)
		}
		stalePages++
		if len(t.seen) > known {
			stalePages = 0
		}
		switch {
		case next == eventCursor{} && page.isWhole() && len(cursors) == 0:
			return nil // The service does not page.
		case next == eventCursor{}, cursors[next], stalePages > maxStaleEventPages:
			return q.request(cursor, 0).unusable(
				"the service repeated a page or gave no cursor after %d events, so the rest cannot be read", t.received)
		}
		cursor, cursors[next] = next, true
		progress(ctx, "Reading events", t.received)
	}
}

// eventTally counts events as their pages arrive, and keeps only those that the query asks for.
type eventTally struct {
	Events
	query    EventQuery
	groups   eventGroups
	seen     map[eventDigest]struct{}
	received int
}

func newEventTally(q EventQuery) *eventTally {
	return &eventTally{
		Events: Events{ByRiskLevel: map[string]int{}, Applications: map[string]bool{}},
		query:  q, groups: newEventGroups(q.GroupBy), seen: map[eventDigest]struct{}{},
	}
}

func (t *eventTally) add(event *Event) {
	if t.isRepeat(event) {
		return
	}
	t.received++
	q, level, application := t.query, strings.ToUpper(event.Data.RiskLevel.Value), event.Data.ApplicationName.Value
	t.Applications[application] = true
	// A request takes only one filter, and only that on risk level is attested, so both are applied here.
	if len(q.RiskLevels) > 0 && !slices.Contains(q.RiskLevels, level) ||
		q.ApplicationName != "" && !strings.EqualFold(q.ApplicationName, application) {
		return
	}
	if !q.Identities {
		event.Data.EventIdentity = EventIdentity{}
	}
	if len(t.Items) < q.Limit {
		t.Items = append(t.Items, *event)
	} else if q.Limit > 0 {
		t.Truncated = true
	}
	t.Total++
	if level != "" {
		t.ByRiskLevel[level]++
	}
	t.groups.add(event)
}

// eventDigest is all that stays of a counted event.
type eventDigest [sha256.Size / 2]byte

// isRepeat goes by id. Events without one may be alike and yet distinct: their content shows only that pages bring nothing new.
func (t *eventTally) isRepeat(event *Event) bool {
	name := event.ID.Value
	if name == "" {
		name = fmt.Sprint(*event)
	}
	digest, known := sha256.Sum256([]byte(name)), len(t.seen)
	t.seen[eventDigest(digest[:])] = struct{}{}
	return event.ID.Value != "" && len(t.seen) == known
}
