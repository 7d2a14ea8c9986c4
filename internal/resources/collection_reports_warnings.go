package resources

import (
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/keyledger"
	"terraform-provider-threatintel/internal/intake/holdback"
)

// reportsChange is a plan that changes something, and so may need warnings.
type reportsChange struct {
	plan, prior *reportsModel
	wanted      *wantedKeys
	added       []indicator.Key
	ledger      keyledger.Ledger
	target      *client.Collection // nil if unknown or not needed
}

// review raises the concerns of each input that has changed, and warns about the resource as a whole.
func (c reportsChange) review(diags *diag.Diagnostics) {
	if c.wanted.settingsUnknown { // Apply plans again, and knows what is held back.
		return
	}
	held := c.plan.HeldBack
	if held.IsUnknown() {
		held = c.wanted.heldValue(c.plan.reviewLimit()) // as far as it is known
	}
	heldNow, heldBefore := heldBySource(held), heldBySource(c.prior.HeldBack)
	for _, in := range c.wanted.inputs() {
		added := in.Keys
		if len(c.added) < len(c.wanted.Keys) {
			added = in.keysAmong(c.added)
		}
		in.notePrivateValues(c.target, added, c.wanted.hidden)
		isFile := slices.Contains(c.wanted.files, in)
		if !isFile {
			c.noteTypedValues(in, added)
		}
		keysChanged := isFile && !slices.ContainsFunc(c.prior.SourcesSHA256.Elements(), attr.Value(in.digest).Equal)
		if len(added) == 0 && !keysChanged && slices.Equal(heldNow[in.Name], heldBefore[in.Name]) {
			continue
		}
		c.noteHeldBack(in)
		if isFile {
			file := in.File
			file.Lapsed = filter(file.Lapsed, func(key indicator.Key) bool { return holdback.Contains(added, key) })
			in.concerns = append(in.concerns, file.Concerns()...)
		}
	}
	if c.wanted.incomplete {
		return
	}
	c.warnOfCuts(diags)
	stillWanted := len(c.wanted.Keys) - len(c.added) + c.countSent(c.wanted.heldKeys())
	warnOfKeysThatStay(c.prior.CollectionID, len(c.ledger)-stillWanted, diags)
	if len(c.wanted.inputs()) == 0 {
		diags.AddWarning("No indicators for collection "+c.plan.CollectionID.ValueString(),
			"The lists and sources are all empty, so nothing is sent.")
	}
}

const onBuiltInList = "They are on the provider's built-in list of values that are known to be good"

// noteTypedValues warns of what a file would have had held back. The user typed these, so they are filed.
func (c reportsChange) noteTypedValues(in *input, added []indicator.Key) {
	policy := c.wanted.settings.Policy
	for _, each := range []struct {
		reason          holdback.Reason
		summary, detail string
	}{
		{holdback.KnownGood, "Known-good values in " + in.Name, onBuiltInList + "."},
		{holdback.Credentials, "URLs with a password in " + in.Name, "Whoever can see the collection can read the password."},
	} {
		hasReason := func(key indicator.Key) bool { return policy.ReasonInFile(key) == each.reason }
		in.warnOfMatching(added, hasReason, c.wanted.hidden, each.summary,
			each.detail+" They are filed, and cannot be removed. Take them out, or name them in release if this is meant.")
	}
}

func (c reportsChange) noteHeldBack(in *input) {
	var held []holdback.Held
	for _, each := range c.wanted.Held {
		if each.Source == in.Name {
			held = append(held, each.Held)
		}
	}
	if len(held) == 0 {
		return
	}
	detail := "They are not filed, and held_back lists them. "
	if len(in.Keys) == 0 {
		detail = in.Name + " gives no keys at all. These values are not filed, and held_back lists them. "
	}
	if slices.ContainsFunc(held, c.wanted.settings.Policy.CanRelease) {
		detail += "To file one anyway, name it in release. "
	}
	keys := make([]indicator.Key, len(held))
	for i := range held {
		keys[i] = held[i].Key
	}
	if sent := c.countSent(keys); sent > 0 {
		detail += fmt.Sprintf("An earlier apply sent %d of them, which stay in the collection. ", sent)
	}
	in.addWarning("Values held back in "+in.Name, detail+describeHeld(held, c.wanted.hidden))
}

func (c reportsChange) countSent(values []indicator.Key) int {
	keys := filter(values, func(key indicator.Key) bool { return key.Type != "" })
	return len(keys) - len(c.ledger.Missing(keys))
}

// heldKeys are the held-back values that could be keys, each once.
func (w *wantedKeys) heldKeys() []indicator.Key {
	var keys []indicator.Key
	for _, held := range w.Held {
		if held.IsKey() {
			keys = append(keys, held.Key)
		}
	}
	return indicator.Merge(keys)
}

func (c reportsChange) warnOfCuts(diags *diag.Diagnostics) {
	limit, detail := c.plan.reviewLimit(), ""
	if count := len(c.wanted.shown(c.added)); count > limit {
		detail += fmt.Sprintf("last_added shows %d of %d new keys, with some of every type. ", limit, count)
	}
	if count := len(c.wanted.Held); count > limit && !c.plan.holdsBackSame(c.prior) {
		detail += fmt.Sprintf("held_back shows %d of %d values, with some for every reason. ", limit, count)
	}
	if detail != "" {
		diags.AddAttributeWarning(path.Root("review_limit"),
			"The plan does not show every value for collection "+c.plan.CollectionID.ValueString(),
			detail+"Raise review_limit, or read the files with the data source threatintel_indicator_files, which lists all.")
	}
}

func warnOfKeysThatStay(id types.String, count int, diags *diag.Diagnostics) {
	if count > 0 {
		diags.AddWarning("Dropped keys stay in collection "+id.ValueString(), fmt.Sprintf(
			"The service cannot remove a key, so Terraform only forgets them, and they remain on the service. Number of them: %d.", count))
	}
}
