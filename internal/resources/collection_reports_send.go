package resources

import (
	"context"
	"fmt"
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
	held        *inventory
	ledger      keyledger.Ledger
	hidesValues bool // the service's messages may repeat a marked key
	readsBack   bool

	batchSize        int
	accepted         [][]indicator.Key
	done, duplicates int
}

// send brings into the ledger those of the keys that the collection has, and sends the rest.
func (s *keySender) send(ctx context.Context, keys []indicator.Key, diags *diag.Diagnostics) {
	id := s.held.id
	shown, err := s.held.shownKeys(ctx)
	if failed(diags, "list the keys of collection "+id+" before adding any", err) {
		return
	}
	s.ledger.Confirm(shown, keys)
	s.ledger.Adopt(s.held.sentKeys, keys)
	unsent := s.ledger.Missing(keys)

	err = s.sendAll(ctx, unsent)
	if len(unsent) > 0 {
		s.held.record.current = false
	}
	switch {
	case err != nil:
		s.held.current = client.SurelyRefused(err)
		if s.hidesValues {
			err = client.WithoutMessage(err)
		}
		writeFailed(diags, fmt.Sprintf("add keys to collection %s (%d of %d were sent)", id, s.done, len(unsent)), err)
	case len(unsent) > 0 && s.readsBack:
		s.readBack(ctx, diags)
	}
	s.held.sentKeys.Sent(s.ledger.Unshown(unsent[:s.done]))
	if s.duplicates > 0 {
		diags.AddWarning("Collection "+id+" already held some keys", fmt.Sprintf(
			"The service refused them as duplicates (409) though it does not show them, so they count as present. Number of them: %d.",
			s.duplicates))
	}
}

func (s *keySender) sendAll(ctx context.Context, keys []indicator.Key) error {
	for s.batchSize = keysPerBatch; s.done < len(keys); {
		if err := s.sendBatch(ctx, keys[s.done:min(s.done+s.batchSize, len(keys))]); err != nil {
			return err
		}
		tflog.Info(ctx, "Sending report keys", map[string]any{"collection": s.held.id, "done": s.done, "total": len(keys)})
	}
	return nil
}

func (s *keySender) sendBatch(ctx context.Context, batch []indicator.Key) error {
	err := s.held.client.AddReportKeys(ctx, s.held.id, batch)
	tooLarge, duplicate := client.HasStatus(err, http.StatusRequestEntityTooLarge), client.IsDuplicate(err)
	switch {
	case (tooLarge || duplicate) && len(batch) > 1:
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
	case duplicate:
		s.duplicates++
	case err != nil:
		return err
	default:
		s.accepted = append(s.accepted, batch)
	}
	s.ledger.Sent(batch)
	s.done += len(batch)
	return nil
}

// readBack marks the keys that the collection now shows, so that their loss can be noticed later.
func (s *keySender) readBack(ctx context.Context, diags *diag.Diagnostics) {
	var shown *keyledger.Shown
	whole, err := s.held.readBackKeys(ctx, s.done-s.duplicates)
	if err == nil {
		shown, err = s.held.shownKeys(ctx)
	}
	if err != nil {
		warnOfReadBack(diags, s.held.id, client.WithoutMessage(err))
		return
	}
	s.ledger.Confirm(shown, nil)

	// A service that shows no keys, or shows them late, hides all batches alike.
	unseenBatches, unseenKeys := 0, 0
	for _, batch := range s.accepted {
		if !slices.ContainsFunc(batch, s.ledger.WasShown) {
			unseenBatches, unseenKeys = unseenBatches+1, unseenKeys+len(batch)
		}
	}
	if whole && s.held.record.current && unseenBatches > 0 && unseenBatches < len(s.accepted) {
		diags.AddWarning("Collection "+s.held.id+" does not show some of the keys that it accepted", fmt.Sprintf(
			"It accepted %d batches and shows no key of %d of them (%d keys). They count as sent, but may not have been stored. "+
				"If they do not appear, apply with -replace for this resource, which sends only what the collection does not show.",
			len(s.accepted), unseenBatches, unseenKeys))
	}
}
