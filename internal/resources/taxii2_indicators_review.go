package resources

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/intake/review"
	"terraform-provider-threatintel/internal/resources/reading"
	"terraform-provider-threatintel/internal/stixexport/publish"
)

func reviewOfPublication(change *publish.Change, read *reading.Result, newlyHeld []intake.Held, limit int) string {
	updated := read.Change(publish.Keys(change.Updated), newlyHeld, limit)
	edits := change.Edits()
	updated.NewTitle, updated.NewNote = "New versions in", func(key indicator.Key) string { return describeEdit(edits[key]) }
	return revokedSection(change, read, limit) + read.Change(publish.Keys(change.New), nil, limit).String() + updated.String() +
		section("Sent again, since the server is not known to hold them", change.Resent, read, limit)
}

// describeEdit never quotes the old description, which may have had a higher marking.
func describeEdit(edit publish.Edit) string {
	var parts []string
	if edit.Before.Description != edit.After.Description {
		parts = append(parts, "description changed")
	}
	before, after := propertiesOf(edit.Before), propertiesOf(edit.After)
	for i, name := range []string{"confidence", "expiry", "marking"} {
		if before[i] != after[i] {
			parts = append(parts, fmt.Sprintf("%s %s -> %s", name, cmp.Or(before[i], "none"), cmp.Or(after[i], "none")))
		}
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

// propertiesOf gives the confidence, the expiry and the marking, each empty if there is none.
func propertiesOf(value publish.Content) (texts [3]string) {
	if value.Rated {
		texts[0] = strconv.Itoa(value.Confidence)
	}
	if value.ValidUntil != 0 {
		texts[1] = value.ValidUntil.String()
	}
	texts[2] = value.TLP.String()
	return texts
}

func revokedSection(change *publish.Change, read *reading.Result, limit int) string {
	return section("Revoked, which is final", change.Revoked, read, limit)
}

func section(title string, values []publish.Content, read *reading.Result, limit int) string {
	shown := publish.Keys(slices.DeleteFunc(slices.Clone(values), hiddenIn(read)))
	title += ": " + review.Count(len(values), "key")
	if hidden := len(values) - len(shown); hidden > 0 {
		title += fmt.Sprintf(" (%d not shown, since marked above show_tlp)", hidden)
	}
	return review.Section(title, len(values), shown, limit)
}

// hiddenIn goes by the marking that a value was published with too, since its file may be gone.
func hiddenIn(read *reading.Result) func(publish.Content) bool {
	return func(value publish.Content) bool { return read.Policy.Hides(value.TLP) || read.Hidden(value.Key) }
}

// heldBack leaves out the values that have expired since they were published, so that the clock changes no result.
func heldBack(read *reading.Result, change *publish.Change) []intake.Held {
	published := publish.Keys(change.Published)
	return slices.DeleteFunc(slices.Clone(read.Held), func(held intake.Held) bool { return indicator.Contains(published, held.Key) })
}
