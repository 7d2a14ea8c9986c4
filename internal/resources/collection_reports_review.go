package resources

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/keyledger"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/intake/review"
	"terraform-provider-threatintel/internal/resources/reading"
)

// keyChange is how a reading differs from what the last apply left.
type keyChange struct {
	read   *reading.Result
	ledger keyledger.Ledger
	names  keyNames

	added     []indicator.Key
	newlyHeld []intake.Held
	// lessHeld says that some value is no longer held back.
	lessHeld bool
	// dropped counts the sent keys that no input names any more.
	dropped int
	// resumes says that the collection lacks keys that an earlier plan showed.
	resumes bool
}

func compareKeys(read *reading.Result, prior *reportsModel, ledger keyledger.Ledger, last lastChange) keyChange {
	c := keyChange{read: read, ledger: ledger, added: ledger.Missing(read.Keys)}
	c.dropped = len(ledger) - (len(read.Keys) - len(c.added)) - len(keysOf(read.Held, c.wasSent))
	c.resumes = len(c.added) > 0 && !prior.CollectionID.IsNull() && prior.KeysSHA256.IsNull()
	if last.At.IsZero() {
		last = firstLastChange(read, prior, ledger)
	}
	c.newlyHeld, c.lessHeld = last.compareHeld(read.Held)
	return c
}

// firstLastChange stands in where none is recorded. If the keys are those of the state, nothing counts as newly held back.
func firstLastChange(read *reading.Result, prior *reportsModel, ledger keyledger.Ledger) lastChange {
	at, lapsed := time.Now(), keysOf(read.Held, keyChange{ledger: ledger}.lapsed)
	if !prior.KeysSHA256.IsNull() &&
		(digestKeys(read.Keys).Equal(prior.KeysSHA256) || digestKeys(withKeys(read.Keys, lapsed)).Equal(prior.KeysSHA256)) {
		return newLastChange(at, read.Held)
	}
	return lastChange{At: at}
}

func (c keyChange) isSent(key indicator.Key) bool {
	return key.Type != "" && len(c.ledger.Missing([]indicator.Key{key})) == 0
}

func (c keyChange) wasSent(held intake.Held) bool { return c.isSent(held.Key) }

// lapsed reports whether a key was sent and has expired, which is no change unless valid_at is new.
func (c keyChange) lapsed(held intake.Held) bool {
	return held.Rule.Reason == intake.Expired && c.wasSent(held)
}

// isNews reports whether the change is worth a plan by itself. A feed that is empty on a quiet night has taken nothing back.
func (c keyChange) isNews() bool {
	isQuietFeed := func(in *reading.Input) bool { return in.IsDocument() && in.IsEmpty() }
	return len(c.added) > 0 || len(c.newlyHeld) > 0 || (c.dropped > 0 || c.lessHeld) && !slices.ContainsFunc(c.read.Inputs, isQuietFeed)
}

// text is the change's entry in the review.
func (c keyChange) text(limit int) string {
	change := c.read.Change(c.added, c.newlyHeld, limit)
	change.HeldNote = func(held intake.Held) string {
		if c.wasSent(held) {
			return "(sent earlier, so it stays in the collection)"
		}
		return ""
	}
	title := fmt.Sprintf("Dropped: %s. The service cannot remove a key, so each stays in the collection.", review.Count(c.dropped, "key"))
	text := change.String()
	if c.resumes {
		text = "Some of these keys were planned before, but the collection has lost them or never got them.\n" + text
	}
	return text + review.Section(title, c.dropped, c.names.droppedBy(c), limit)
}

// warn raises the concerns of each input that has changed, and warns about the resource as a whole.
func (c keyChange) warn(plan, prior *reportsModel, diags *diag.Diagnostics) {
	if c.read.Provisional { // Apply plans again, and knows what is held back.
		return
	}
	for _, in := range c.read.Inputs {
		held := filter(c.newlyHeld, func(held intake.Held) bool { return held.Source == in.Name })
		// New keys in a file already send the approver to its review. The first reading warns all the same.
		hasNew := in.HasAny(c.added)
		if !hasNew || prior.CollectionID.IsNull() || in.IsList() || slices.ContainsFunc(held, c.wasSent) {
			c.warnOfHeld(in, held)
		}
		if len(held) > 0 || hasNew || len(in.Keys) == 0 && isNewFile(in, prior) {
			in.WarnOfConcerns()
		}
	}
	if c.read.Incomplete {
		c.warnOfKnownPart(plan, diags)
		return
	}
	c.warnOfKeysNotShown(plan, diags)
	if plan.Documents.IsNull() || !plan.SourcesSHA256.Equal(prior.SourcesSHA256) || !plan.hasSameLists(prior) { // Feeds drop keys nightly.
		warnOfKeysThatStay(prior.CollectionID, c.dropped, diags)
	}
	if len(c.read.Inputs) == 0 && plan.Documents.IsNull() {
		diags.AddWarning("No indicators for collection "+plan.CollectionID.ValueString(),
			"The lists and sources are all empty, so nothing is sent.")
	}
}

// warnOfKnownPart stands in for a review that is unknown until apply.
func (c keyChange) warnOfKnownPart(plan *reportsModel, diags *diag.Diagnostics) {
	if text := c.read.Change(c.added, c.newlyHeld, plan.Limit()).String(); text != "" && !plan.ReviewLimit.IsUnknown() {
		indented := "  " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n  ") // Terraform wraps lines that are not indented.
		diags.AddWarning("Part of the review for collection "+plan.CollectionID.ValueString(),
			"Some arguments are unknown until apply, and may add keys that no one has seen. The others give this:\n\n"+indented)
	}
}

func isNewFile(in *reading.Input, prior *reportsModel) bool {
	return !slices.ContainsFunc(prior.SourcesSHA256.Elements(), attr.Value(digestFile(in)).Equal)
}

func (c keyChange) warnOfHeld(in *reading.Input, held []intake.Held) {
	if len(held) == 0 {
		return
	}
	detail := "Not filed: " + intake.Tally(intake.HeldCounts(held)) + ". See review."
	if len(in.Keys) == 0 {
		detail += " " + in.Name + " gives no keys at all."
	}
	if slices.ContainsFunc(held, intake.Held.CanRelease) {
		detail += " To file one, name it in release."
	}
	if sent := len(keysOf(held, c.wasSent)); sent > 0 {
		detail += fmt.Sprintf(" An earlier apply sent %d of them, which stay in the collection.", sent)
	}
	in.Warn("Values held back in "+in.Name, detail)
}

// warnOfKeysNotShown says where the review differs from what is sent.
func (c keyChange) warnOfKeysNotShown(plan *reportsModel, diags *diag.Diagnostics) {
	id := plan.CollectionID.ValueString()
	var cuts []string
	if count := len(withoutHidden(c.read, c.added)); count > plan.Limit() {
		cuts = append(cuts, fmt.Sprintf("%d of %d new keys", plan.Limit(), count))
	}
	if count := len(c.newlyHeld); count > plan.Limit() {
		cuts = append(cuts, fmt.Sprintf("%d of %d values that are held back", plan.Limit(), count))
	}
	if len(cuts) > 0 {
		diags.AddAttributeWarning(path.Root("review_limit"), "The plan does not show every value for collection "+id,
			"It shows "+strings.Join(cuts, ", and ")+". Raise review_limit, or run `threatintel check` on the files, which lists all.")
	}
}

func warnOfKeysThatStay(id types.String, count int, diags *diag.Diagnostics) {
	if count > 0 {
		diags.AddWarning("Dropped keys stay in collection "+id.ValueString(), fmt.Sprintf(
			"The service cannot remove a key, so Terraform only forgets them, and they remain on the service. Number of them: %d.", count))
	}
}

// refreshReview hides the values of a file that has been marked since the last change. A plan would print them as it removed them.
// It also records the names and what is held back, if no change has yet done so.
func (r *collectionReports) refreshReview(ctx context.Context, state *reportsModel, ledger keyledger.Ledger, resp *resource.ReadResponse) {
	last := lastChangeEntry.load(ctx, resp.Private, &resp.Diagnostics)
	var problems diag.Diagnostics // The plan reports them.
	read := r.read(state, &problems)
	if read.Policy.Hides(read.TLP) {
		state.hideMarked(read)
		state.Review = reading.HistoryOf(state.Review).Erase(read.Policy, read.Files).Value()
		resp.Diagnostics.Append(resp.State.Set(ctx, state)...)
	}
	readWhole := !problems.HasError() && !read.Incomplete
	if last.At.IsZero() && readWhole || namesEntry.load(ctx, resp.Private, &resp.Diagnostics).mayBeMarked(read) {
		namesEntry.save(ctx, resp.Private, newKeyNames(read), &resp.Diagnostics)
	}
	if last.At.IsZero() && readWhole {
		lastChangeEntry.save(ctx, resp.Private, firstLastChange(read, state, ledger), &resp.Diagnostics)
	}
}
