package client

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"strings"
	"time"
	"unicode"

	"terraform-provider-threatintel/internal/client/taxii"
)

// What ends a result that never says that it is over.
const (
	maxPollParts     = 10000
	maxRepeatedParts = 5
	maxEmptyParts    = 100 // A server that filters after it has cut the parts may leave many empty.
)

// maxPartSize is large since a server may send a whole feed as one part.
const maxPartSize = 128 << 20

// ParseTAXIICollection takes a curated feed's name in any letter case, and any other name as it is.
func ParseTAXIICollection(text string) (string, error) {
	name := strings.TrimSpace(text)
	switch lower := strings.ToLower(name); {
	case name == "" || strings.ContainsFunc(name, unicode.IsControl):
		return "", errors.New("give a collection's name on one line, such as ti.c2server.ipv4")
	case isFeedCollection(lower):
		return lower, nil
	}
	return name, nil
}

// Poll is a poll's result, with its parts joined.
type Poll struct {
	Blocks     []taxii.Block
	Begin, End taxii.Timestamp
}

// PollTAXII reads a collection's content after from and up to to. A zero time leaves that side open.
// Each block counts as a record.
func (c *Client) PollTAXII(ctx context.Context, path, collection string, from, to time.Time) (Poll, error) {
	r, err := c.taxiiRequest(path)
	if err != nil {
		return Poll{}, err
	}
	message := taxii.Poll(collection, from, to)
	return once(ctx, c, fmt.Sprintf("%s %q %s %s", r.key(), collection, message.Begin, message.End), unscoped, func() (Poll, error) {
		var (
			poll  Poll
			guard = partGuard{seed: maphash.MakeSeed(), seen: map[uint64]bool{}}
		)
		for number := 1; ; number++ {
			part, err := metered(ctx, c, 1, func(int) (taxii.Response, int, error) {
				part, err := c.askTAXII(ctx, r.limitedTo(maxPartSize), message)
				return part, len(part.Blocks), err
			})
			if err != nil {
				return Poll{}, err
			}
			if err := guard.check(part, number); err != nil {
				return Poll{}, r.unusable("%s, so the whole result cannot be read", err)
			}
			poll.add(part, number)
			if !part.More {
				if counted, _ := part.Records.Get(); len(poll.Blocks) == 0 { // One block may hold any number of records.
					err = c.checkLength(ctx, r, counted, 0)
				}
				return poll, err
			}
			progress(ctx, "Polling a TAXII collection", len(poll.Blocks))
			message = taxii.Fulfillment(collection, part.ResultID, number+1)
		}
	})
}

// add widens the poll's span, since some servers give each part a span of its own.
func (p *Poll) add(part taxii.Response, number int) {
	p.Blocks = append(p.Blocks, part.Blocks...)
	if number == 1 {
		p.Begin = part.Begin
	}
	end, _ := part.End.Get()
	if latest, _ := p.End.Get(); end.After(latest) {
		p.End = part.End
	}
}

// partGuard tells a result that moves on from one that goes round.
type partGuard struct {
	seed     maphash.Seed
	seen     map[uint64]bool
	repeated int // parts in a row that held nothing new
}

func (g *partGuard) check(part taxii.Response, number int) error {
	var content maphash.Hash
	content.SetSeed(g.seed)
	for _, block := range part.Blocks {
		_, _ = content.WriteString(block.Content.XML) // It never fails.
	}
	digest := content.Sum64()
	if g.repeated++; !g.seen[digest] {
		g.repeated = 0
	}
	g.seen[digest] = true

	switch {
	case part.Part != 0 && part.Part != number:
		return fmt.Errorf("the service repeated or skipped a part: it sent part %d when asked for part %d", part.Part, number)
	case !part.More:
		return nil
	case part.ResultID == "":
		return errors.New("the service says that there is more, and gives no result_id to ask for it by")
	case g.repeated >= maxEmptyParts, g.repeated >= maxRepeatedParts && len(part.Blocks) > 0:
		return fmt.Errorf("the service repeated itself for %d parts in a row", g.repeated)
	case number >= maxPollParts:
		return fmt.Errorf("the result has more than %d parts", maxPollParts)
	}
	return nil
}
