package resources

import (
	"fmt"
	"slices"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/intake/review"
	"terraform-provider-threatintel/internal/resources/reading"
	"terraform-provider-threatintel/internal/stixexport/publish"
)

func reviewOfPublication(change *publish.Change, read *reading.Result, newlyHeld []intake.Held, limit int) string {
	updated := read.Change(publish.Keys(change.Updated), newlyHeld, limit)
	updated.NewTitle = "New versions in"
	return revokedSection(change, read, limit) + read.Change(publish.Keys(change.New), nil, limit).String() + updated.String() +
		section("Sent again, since the server is not known to hold them", change.Resent, read, limit)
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
