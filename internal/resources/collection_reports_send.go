package resources

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/keyledger"
)

const keysPerBatch = 500

// keySender sends keys in batches, and records each batch that the service takes.
// Neither its largest batch nor its answer to a repeated key is known, so both refusals split a batch.
type keySender struct {
	*keyMemory
	couldReveal func(message string) bool
	preferCount bool // the user saves quota, so new rows are counted rather than read

	held       *inventory
	batchSize  int
	accepted   [][]indicator.Key
	duplicates int

	// The keys whose answer proved nothing, the last such answer, and how many of them the collection has shown so far.
	unproven     []indicator.Key
	unprovenErr  error
	provenByList int

	readBackError error // the first, after which no more is read
}

// send brings into the ledger those of the keys that the collection has, and sends the rest.
func (s *keySender) send(ctx context.Context, run *Run, id string, keys []indicator.Key, diags *diag.Diagnostics) {
	held, unlock, err := run.openCollection(ctx, id)
	if failed(diags, "add keys to collection "+id, err) {
		return
	}
	defer unlock()
	ctx, s.held = run.beginWrite(ctx, id), held

	var before shownKeys
	if err = s.held.prepareForKeys(ctx, s.listing); err == nil {
		before, err = s.held.shownKeys(ctx)
	}
	if failed(diags, "list the keys of collection "+id+" before adding any", err) {
		return
	}
	s.ledger.Confirm(before.Shown, keys)
	s.ledger.Adopt(s.held.sentKeys, keys)
	if unsent := s.ledger.Missing(keys); len(unsent) > 0 {
		s.write(ctx, unsent, before.rows, diags)
	}
	s.listing = *s.held.known
	maps.DeleteFunc(s.missing, func(key keyledger.Fingerprint, _ bool) bool {
		_, recorded := s.ledger[key]
		return recorded
	})
}

func (s *keySender) write(ctx context.Context, keys []indicator.Key, rowsBefore int, diags *diag.Diagnostics) {
	id := s.held.id
	err := s.sendAll(ctx, keys)
	accepted := keys // A copy of a million keys would be much of the run's memory.
	if err != nil || s.duplicates > 0 || s.unprovenErr != nil {
		accepted = slices.Concat(s.accepted...)
	}
	if err != nil {
		if s.couldReveal(err.Error()) {
			err = client.WithoutMessage(err)
		}
		done := len(accepted) + s.duplicates + s.provenByList
		writeFailed(diags, fmt.Sprintf("add keys to collection %s (%d of %d were sent)", id, done, len(keys)), err)
	}
	if s.duplicates > 0 {
		diags.AddWarning("Collection "+id+" already held some keys", fmt.Sprintf(
			"The service refused them as duplicates (409) though it does not show them, so they count as present. Number of them: %d.",
			s.duplicates))
	}
	if len(accepted) == 0 {
		return
	}

	countable := accepted
	if len(s.missing) > 0 || s.unprovenErr != nil { // Keys that were missing before, or are in doubt, must be seen to count.
		countable = nil
	}
	shown := s.readBack(ctx, countable, nil)
	unshown := s.ledger.Unshown(accepted)
	s.held.sentKeys.Sent(unshown)
	s.showsAtOnce = s.showsAtOnce || len(unshown) < len(accepted)
	switch {
	case s.readBackError != nil && err == nil:
		warnOfReadBack(diags, id, client.WithoutMessage(s.readBackError))
	case shown.complete && s.showsAtOnce && shown.rows-rowsBefore < len(accepted)+s.provenByList:
		s.markUnshown(shown.Shown, diags) // With enough new rows, the keys are there in a spelling that is not recognised.
	}
}

func (s *keySender) sendAll(ctx context.Context, keys []indicator.Key) (err error) {
	s.batchSize = keysPerBatch
	for done := 0; done < len(keys) && err == nil; {
		batch := keys[done:min(done+s.batchSize, len(keys))]
		err = s.sendBatch(ctx, batch)
		done += len(batch)
		tflog.Info(ctx, "Sending report keys", map[string]any{"collection": s.held.id, "done": done, "total": len(keys)})
	}
	if unproven := s.checkUnproven(ctx); err == nil {
		return unproven
	}
	return err
}

func (s *keySender) sendBatch(ctx context.Context, batch []indicator.Key) error {
	err := s.held.client.AddReportKeys(ctx, s.held.id, batch)
	outcome, tooLarge := client.OutcomeOf(err), client.HasStatus(err, http.StatusRequestEntityTooLarge)
	switch {
	case (tooLarge || outcome == client.AlreadyThere) && len(batch) > 1:
		half := (len(batch) + 1) / 2
		if tooLarge {
			s.batchSize = min(s.batchSize, half)
		}
		for part := range slices.Chunk(batch, half) {
			if err := s.sendBatch(ctx, part); err != nil {
				return err
			}
		}
		return nil
	case outcome == client.Refused:
		return err
	case outcome == client.AlreadyThere:
		s.duplicates++
	case outcome == client.Written:
		s.held.noteWrite(len(batch), outcome)
		s.accepted = append(s.accepted, batch)
	default:
		s.held.noteWrite(len(batch), outcome)
		// The first is checked at once. A service may word every success oddly, so each check allows as many more.
		if s.unproven, s.unprovenErr = append(s.unproven, batch...), err; len(s.unproven) > s.provenByList {
			return s.checkUnproven(ctx)
		}
		return nil
	}
	s.ledger.Sent(batch)
	return nil
}

// checkUnproven records those of the unproven keys that the collection shows. If any is left, their answer stands as the error.
func (s *keySender) checkUnproven(ctx context.Context) error {
	keys := s.unproven
	if s.unproven = nil; len(keys) == 0 {
		return nil
	}
	s.readBack(ctx, nil, keys)
	left := len(s.ledger.Missing(keys))
	if s.provenByList += len(keys) - left; left == 0 {
		return nil
	}
	s.held.expectLateWrite()
	return s.unprovenErr
}

// readBack marks the recorded keys that the collection now shows, and records those of the candidates that it shows.
func (s *keySender) readBack(ctx context.Context, countable, candidates []indicator.Key) (shown shownKeys) {
	if s.readBackError == nil {
		s.readBackError = s.held.readBack(ctx, countable, s.preferCount && len(countable) > 0)
	}
	if s.readBackError == nil {
		shown, s.readBackError = s.held.shownKeys(ctx)
	}
	if s.readBackError == nil {
		s.ledger.Confirm(shown.Shown, candidates)
	}
	return shown
}

// markUnshown has the next apply send the keys that a collection took and should have shown. It does so once for a key,
// since the service may be dropping it on purpose.
func (s *keySender) markUnshown(shown *keyledger.Shown, diags *diag.Diagnostics) {
	var first []keyledger.Fingerprint
	again := 0
	for _, batch := range s.accepted {
		unshown := s.ledger.Unshown(batch)
		for _, key := range unshown {
			// The service may merge URLs that differ only in their scheme, and may never list keys of some type.
			if shown.HasWithoutScheme(key) || len(unshown) < len(batch) && !shown.HasType(key.Type) {
				continue
			}
			if _, wasMissing := s.missing[keyledger.FingerprintOf(key)]; wasMissing {
				again++
			} else {
				first = append(first, keyledger.FingerprintOf(key))
			}
		}
	}
	summary := "Collection " + s.held.id + " does not show some of the keys that it accepted"
	if s.markMissing(first); len(first) > 0 {
		diags.AddWarning(summary, fmt.Sprintf("The next apply sends them again (%d keys), unless they have shown up by then.", len(first)))
	}
	if again > 0 {
		diags.AddWarning(summary+" twice", fmt.Sprintf("The service may be dropping them on purpose (%d keys), so they now count as sent. "+
			"To try once more, apply with -replace for this resource, which sends only what the collection does not show.", again))
	}
}
