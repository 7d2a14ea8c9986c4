package holdback

import (
	"errors"
	"fmt"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/finding"
)

// maxProblems is how many near misses an error lists.
const maxProblems = 10

// ErrBadValues is in the error about near misses, so that a caller that has hold_bad_values can offer it.
var ErrBadValues = errors.New("correct or remove each such value")

func refuseBadValues(document finding.Document, marked bool) error {
	var lines []string
	for _, value := range document.Values {
		if value.Context&finding.Bad == 0 {
			continue
		}
		if len(lines) == maxProblems {
			lines = append(lines, "and more lines after these")
			break
		}
		lines = append(lines, value.Place()+": "+describe(value, marked))
	}
	if len(lines) == 0 {
		return nil
	}
	if document.Advice != "" {
		lines = append(lines, document.Advice)
	}
	return fmt.Errorf("%s\n\nTo go on, %w", strings.Join(lines, "\n"), ErrBadValues)
}

// describe says what is wrong with a value. It shows nothing of a marked file, and no password.
func describe(value finding.Value, marked bool) string {
	refusal := indicator.Error{Text: value.Key.Value, Reason: "cannot be a key"}
	if value.Detail != nil && value.Detail.Refusal != nil {
		refusal = *value.Detail.Refusal
	}
	if marked {
		return "a value that is not shown " + refusal.Reason
	}
	if masked := Masked(indicator.Key{Value: refusal.Text}); masked != refusal.Text {
		refusal.Text, refusal.Detail = masked, ""
	}
	return refusal.Error()
}
