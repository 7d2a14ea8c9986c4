package resources

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/holdback"
	intake "terraform-provider-threatintel/internal/intake/old"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
)

// isHidden reports whether a value must stay out of messages and results.
type isHidden func(indicator.Key) bool

// addWarning notes one thing to say about the input. reportWarnings joins them.
func (in *input) addWarning(summary, detail string) {
	in.concerns = append(in.concerns, intake.Concern{Summary: summary, Detail: strings.TrimSpace(detail)})
}

// reportWarnings gives the input's one warning. Its summary names the input, since Terraform folds equal ones.
func (in *input) reportWarnings(diags *diag.Diagnostics) {
	if len(in.concerns) > 0 {
		summary, detail := intake.Warning(in.concerns)
		diags.AddAttributeWarning(in.at, summary, detail)
	}
}

// warnOfMatching adds a warning about those of the keys that match, if there are any.
func (in *input) warnOfMatching(keys []indicator.Key, matches func(indicator.Key) bool, hidden isHidden, summary, detail string) {
	if matching := filter(keys, matches); len(matching) > 0 {
		in.addWarning(summary, detail+" "+countAndList(matching, hidden))
	}
}

func countAndList(keys []indicator.Key, hidden isHidden) string {
	var shown []string
	for _, key := range keys {
		if !hidden(key) {
			shown = append(shown, holdback.Masked(key))
		}
	}
	return strings.TrimSpace(fmt.Sprintf("Number of them: %d.\n%s", len(keys), diagnose.Listed(shown, ", ")))
}

// notePrivateValues is about keys that are to be sent.
func (in *input) notePrivateValues(target *client.Collection, keys []indicator.Key, hidden isHidden) {
	if target == nil {
		return
	}
	if _, public := publicAudience(target); public {
		in.warnOfMatching(keys, indicator.Key.IsPrivate, hidden, "Private addresses in "+in.Name+" go to a public collection", fmt.Sprintf(
			"Private addresses and internal names mean nothing to others, tell about your network, "+
				"and cannot be removed from collection %s. Take them out unless this is meant.", target.ID.Value))
	}
}

// describeHeld counts values by reason, and gives the place and cause of the first few.
func describeHeld(held []holdback.Held, hidden isHidden) string {
	lines := make([]string, len(held))
	for i, each := range held[:min(len(held), diagnose.MaxListed)] {
		value := indicator.Quote(each.Text())
		if hidden(each.Key) {
			value = "a value that is not shown"
		}
		if lines[i] = value + " " + each.Why() + "."; each.Line > 0 {
			lines[i] = "At " + each.Place() + ", " + lines[i]
		}
	}
	return fmt.Sprintf("By reason: %s.\n%s", intake.Tally(holdback.Counts(held)), diagnose.Listed(lines, "\n"))
}

// filter returns the items that match. It copies nothing if all of them do.
func filter[T any](items []T, matches func(T) bool) []T {
	first := slices.IndexFunc(items, func(item T) bool { return !matches(item) })
	if first < 0 {
		return items
	}
	kept := slices.Clone(items[:first])
	for _, item := range items[first+1:] {
		if matches(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
