package resources

import (
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/intake/review"
	"terraform-provider-threatintel/internal/resources/reading"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
)

// isHidden reports whether a value must stay out of messages and results.
type isHidden func(indicator.Key) bool

// describeHeld counts an input's values by reason, and names the first few. Those of a list are cited by index.
func describeHeld(in *reading.Input, held []intake.Held, most int, hidden isHidden) string {
	lines := make([]string, len(held))
	for i, each := range held[:min(len(held), most)] {
		switch {
		case in.IsList():
			lines[i] = fmt.Sprintf("%s[%d] %s.", in.Name, each.Line-1, each.Why())
		case hidden(each.Key):
			lines[i] = fmt.Sprintf("At line %d, a value that is not shown %s.", each.Line, each.Why())
		default:
			lines[i] = fmt.Sprintf("At %s, %s %s.", review.Text(each.Where()), indicator.Quote(each.Text()), each.Why())
		}
	}
	return fmt.Sprintf("By reason: %s.\n%s", intake.Tally(intake.HeldCounts(held)), diagnose.ListedUpTo(most, lines, "\n"))
}

// heldInWarning is how many held-back values a warning names. The review has the rest.
const heldInWarning = 3

func changedSincePlan(at path.Path, diags *diag.Diagnostics) {
	diags.AddAttributeError(at, "File changed since the plan", "It no longer holds what the plan showed, so nothing was sent. Plan again.")
}

// keyCountsValue has an entry for every type.
func keyCountsValue(counts map[indicator.Type]int) types.Map {
	byName := map[string]int{}
	for _, keyType := range indicator.Types {
		byName[string(keyType)] = counts[keyType]
	}
	return countsValue(byName)
}

func countsValue(counts map[string]int) types.Map {
	entries := map[string]attr.Value{}
	for name, count := range counts {
		entries[name] = types.Int64Value(int64(count))
	}
	return types.MapValueMust(types.Int64Type, entries)
}

// keysOf returns the sorted keys among the held-back values that match.
func keysOf(held []intake.Held, matches func(intake.Held) bool) []indicator.Key {
	var keys []indicator.Key
	for _, each := range held {
		if each.IsKey() && matches(each) {
			keys = append(keys, each.Key)
		}
	}
	return indicator.Sort(keys)
}

// withKeys merges two sorted lists. It copies nothing if the second is empty.
func withKeys(keys, more []indicator.Key) []indicator.Key {
	if len(more) == 0 {
		return keys
	}
	return indicator.Merge(keys, more)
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
