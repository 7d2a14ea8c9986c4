package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/stixexport/publish"
)

const taxii2ScratchVariable = "THREATINTEL_SCRATCH_TAXII2_COLLECTION"

// These take a few objects through their whole life, with the code of threatintel_taxii2_indicators.
var publishingChecks = []check{
	{"taxii2-writable", "the collection says that it can be written", (*account).taxii2Writable},
	{"taxii2-publish", "new objects end in a complete status that counts them", whilePublishing((*account).taxii2Publish)},
	{"taxii2-repeated", "the same objects are taken again", whilePublishing((*account).taxii2Repeated)},
	{"taxii2-read-back", "the objects are served as they were sent", whilePublishing((*account).taxii2ReadBack)},
	{"taxii2-version", "a new version is taken, and served in place of the old", whilePublishing((*account).taxii2Version)},
	{"taxii2-revoke", "a revocation is taken, and served", whilePublishing((*account).taxii2Revoke)},
}

// publication is what the checks have sent to the scratch collection.
type publication struct {
	publish.Collection
	readable bool
	ledger   *publish.Ledger
	unused   string // the ledger before anything was sent
	wanted   publish.Wanted
}

func whilePublishing(observe func(*account, context.Context) finding) func(*account, context.Context) finding {
	return func(a *account, ctx context.Context) finding {
		if a.published == nil {
			return skip("it needs a TAXII 2.1 collection that can be written")
		}
		return observe(a, ctx)
	}
}

func (a *account) taxii2Writable(ctx context.Context) finding {
	if a.taxii2Scratch == "" {
		return skip("the checks after it write, so name a scratch collection in %s", taxii2ScratchVariable)
	}
	root, _ := client.ParseTAXII2Root(a.taxii2Root) // validate has seen it
	target := client.TAXII2Target{Root: root, Collection: a.taxii2Scratch}
	access, err := a.TAXII2Access(ctx, target)
	if err != nil {
		return publishingFailure(err)
	}
	if access.CanWrite {
		// The producer is this run's own, so that no other's objects are adopted and revoked.
		producer := publish.Producer("Live check " + a.Now().Format(time.RFC3339Nano))
		a.published = &publication{
			Collection: publish.Collection{Client: a.Client, Target: target, Producer: producer},
			readable:   access.CanRead, ledger: publish.NewLedger(),
		}
		a.published.unused = a.published.ledger.String()
	}
	return judge(access.CanWrite, "can_write: %t; can_read: %t; max_content_length: %d",
		access.CanWrite, access.CanRead, access.MaxContentLength)
}

func (a *account) taxii2Publish(ctx context.Context) finding {
	return a.publishValidFor(ctx, 30*time.Minute)
}

// taxii2Repeated relies on the run's clock standing still: an equal ledger then gives equal bytes.
func (a *account) taxii2Repeated(ctx context.Context) finding {
	ledger, err := publish.ParseLedger(a.published.unused)
	if err != nil {
		return failure(err)
	}
	return a.published.send(ctx, ledger)
}

func (a *account) taxii2Version(ctx context.Context) finding {
	return a.thenReadBack(ctx, a.publishValidFor(ctx, time.Hour))
}

func (a *account) taxii2Revoke(ctx context.Context) finding {
	a.published.wanted = publish.Wanted{}
	return a.thenReadBack(ctx, a.published.send(ctx, a.published.ledger))
}

// publishValidFor sends documentation values that soon expire, in case they cannot be revoked.
func (a *account) publishValidFor(ctx context.Context, span time.Duration) finding {
	table := "indicator,description,confidence,valid_until\n"
	values := []string{a.documentationKey(1).Value, "https://livecheck.example.com/it's?a&b", "livecheck.example.com"}
	for _, value := range values {
		table += fmt.Sprintf("%s,Made by a live check,15,%s\n", value, a.Now().Add(span).Format(time.RFC3339))
	}
	policy := intake.Policy{AssumedTLP: tlp.Clear, Release: intake.ReleaseOf(values)}
	file, err := policy.Read(intake.Source{Name: "live-check.csv", Data: []byte(table)})
	if err != nil {
		return failure(err)
	}
	batch, _ := policy.Combine(file) // Only columns can fail it.
	a.published.wanted = publish.Want(batch)
	return a.published.send(ctx, a.published.ledger)
}

func (p *publication) send(ctx context.Context, ledger *publish.Ledger) finding {
	change := ledger.Compare(p.wanted, time.Now())
	if err := p.Send(ctx, ledger, change, func(publish.Content) bool { return false }); err != nil {
		return publishingFailure(err)
	}
	return judge(change.Len() > 0, "%d objects were taken", change.Len())
}

func (a *account) thenReadBack(ctx context.Context, sent finding) finding {
	if sent.verdict != held || !a.published.readable {
		return sent
	}
	return a.taxii2ReadBack(ctx)
}

// taxii2ReadBack starts from an empty ledger, as a run does whose state was lost.
func (a *account) taxii2ReadBack(ctx context.Context) finding {
	if !a.published.readable {
		return skip("the collection is write-only")
	}
	found := publish.NewLedger()
	if _, err := a.published.Reconcile(ctx, found); err != nil {
		return failure(err)
	}
	differing := found.Compare(a.published.wanted, time.Now()).Len()
	return judge(differing == 0, "%d objects are live, and %d are not as they were last sent", found.Len(), differing)
}

// publishingFailure does not put a 403 down to the account's tier: the user named this collection to be written.
func publishingFailure(err error) finding {
	f := failure(err)
	if _, rejected := errors.AsType[*publish.RejectedError](err); rejected {
		return judge(false, "%s", f.seen)
	}
	f.failed = f.verdict == notChecked
	return f
}
