package main

import (
	"context"
	"slices"

	"terraform-provider-threatintel/internal/client"
)

// The first makes a link, and the last removes it.
var linkChecks = []check{
	{"link-listed", "a new link is listed at once", (*account).linkListed},
	{"link-one-way", "a link has one direction", onceLinked((*account).linkOneWay)},
	{"link-repeated", "a link that exists is accepted again, and not doubled", onceLinked((*account).linkRepeated)},
	{"unlink", "a removed link is gone at once", onceLinked((*account).unlink)},
}

func onceLinked(observe func(*account, context.Context) finding) func(*account, context.Context) finding {
	return func(a *account, ctx context.Context) finding {
		if !a.linked {
			return skip("no link was made")
		}
		return observe(a, ctx)
	}
}

// links counts the entries for the scratch collections' link, in each direction.
func (a *account) links(ctx context.Context) (forward, back int, err error) {
	count := func(from, to string) (int, error) {
		links, err := a.Links(ctx, from)
		return len(slices.DeleteFunc(slices.Clone(links), func(l client.LinkedCollection) bool { return l.Collection.ID.Value != to })), err
	}
	if forward, err = count(a.scratch, a.linkedScratch); err == nil {
		back, err = count(a.linkedScratch, a.scratch)
	}
	return forward, back, err
}

func (a *account) linkListed(ctx context.Context) finding {
	if a.linkedScratch == "" {
		return skip("name two scratch collections, in %s and %s", scratchVariable, linkedVariable)
	}
	forward, back, err := a.links(ctx)
	if err != nil {
		return failure(err)
	}
	if forward+back > 0 {
		return skip("the scratch collections are linked already, and that link is left alone")
	}
	if err := a.Link(ctx, a.scratch, a.linkedScratch); err != nil {
		return failure(err)
	}
	a.linked = true
	if forward, _, err = a.links(ctx); err != nil {
		return failure(err)
	}
	return judge(forward > 0, "entries for it: %d", forward)
}

func (a *account) linkOneWay(ctx context.Context) finding {
	_, back, err := a.links(ctx)
	if err != nil {
		return failure(err)
	}
	return judge(back == 0, "entries in the other direction: %d", back)
}

func (a *account) linkRepeated(ctx context.Context) finding {
	if err := a.Link(ctx, a.scratch, a.linkedScratch); err != nil {
		return failure(err)
	}
	forward, _, err := a.links(ctx)
	if err != nil {
		return failure(err)
	}
	return judge(forward <= 1, "accepted; entries for it: %d", forward)
}

func (a *account) unlink(ctx context.Context) finding {
	if err := a.Unlink(ctx, a.scratch, a.linkedScratch); err != nil {
		return failure(err)
	}
	forward, back, err := a.links(ctx)
	if err != nil {
		return failure(err)
	}
	return judge(forward+back == 0, "entries left: %d, and %d in the other direction", forward, back)
}
