package intake

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/record"
)

// PathAdvice follows the error about a file that cannot be opened.
const PathAdvice = "The file is read at plan, so it must exist by then. Start a module's own paths with ${path.module}."

// maxProblems is how many near misses an error lists.
const maxProblems = 10

// ErrBadValues is in the error about near misses, so that a caller that has hold_bad_values can offer it.
var ErrBadValues = errors.New("correct or remove each such value")

// refuseBadValues objects to a near miss in a file that people edit, and to bytes that are not UTF-8 in any.
func (p Policy) refuseBadValues(file *File, parts []*part) error {
	var lines []string
	for _, held := range file.Held {
		isStrict := func(each *part) bool { return each.Strict && each.inner == held.Part }
		if p.HoldBadValues || held.Rule.Reason != BadValue || held.Rule.ID != notUTF8 && !slices.ContainsFunc(parts, isStrict) {
			continue
		}
		if len(lines) == maxProblems {
			lines = append(lines, "and more lines after these")
			break
		}
		problem := indicator.Error{Text: held.Text(), Reason: held.Why()}
		if held.Refusal != nil && problem.Text == held.Key.Value {
			problem.Detail = record.MaskText(held.Refusal.Detail)
		}
		if p.Hides(file.TLP) {
			lines = append(lines, held.Where()+": a value that is not shown "+problem.Reason)
		} else {
			lines = append(lines, held.Where()+": "+problem.Error())
		}
	}
	if len(lines) == 0 {
		return nil
	}
	return fmt.Errorf("%s\n\nTo go on, %w", strings.Join(lines, "\n"), ErrBadValues)
}

// WithAdvice adds to a reader's error the arguments that offer a way out.
func WithAdvice(err error) error {
	if errors.Is(err, ErrBadValues) {
		return fmt.Errorf("%w, or set hold_bad_values = true to hold them back. If the file is prose, name it in text_sources", err)
	}
	return err
}

// Concern is a reason to look at a file. A file's concerns make one warning.
type Concern struct{ Summary, Detail string }

// Concerns are those that the file raises by itself. They show no value.
func (f *File) Concerns() []Concern {
	var concerns []Concern
	if len(f.Keys) == 0 && len(f.Held) == 0 && !isAllowlist(f.Name) {
		concerns = append(concerns, Concern{"No indicators in " + f.Name,
			"It names no address, URL, domain, hash or CVE that can be a report key. Check that it is the right file."})
	}
	if len(f.Notes) > 0 {
		concerns = append(concerns, Concern{"Check " + f.Name, strings.Join(f.Notes, "\n")})
	}
	return concerns
}

// Warning joins concerns under the summary of the first.
func Warning(concerns []Concern) (summary, detail string) {
	paragraphs := []string{concerns[0].Detail}
	for _, concern := range concerns[1:] {
		paragraphs = append(paragraphs, concern.Summary+". "+concern.Detail)
	}
	return concerns[0].Summary, strings.Join(paragraphs, "\n\n")
}

// Tally writes counts by reason, as in "2 benign, 1 reference".
func Tally(counts map[string]int) string {
	var parts []string
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[reason], reason))
	}
	return strings.Join(parts, ", ")
}
