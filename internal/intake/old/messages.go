package intake

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/holdback"
)

// PathAdvice follows the error about a file that cannot be opened.
const PathAdvice = "The file is read at plan, so it must exist by then. Start a module's own paths with ${path.module}."

// WithAdvice adds to a reader's error the arguments that offer a way out.
func WithAdvice(err error) error {
	if errors.Is(err, holdback.ErrBadValues) {
		return fmt.Errorf("%w, or set hold_bad_values = true to hold them back. If the file is prose, name it in text_sources", err)
	}
	return err
}

// Concern is a reason to look at a file. A file's concerns make one warning.
type Concern struct{ Summary, Detail string }

// Concerns are those that the file raises by itself. They show no value.
func (f File) Concerns() []Concern {
	var concerns []Concern
	if len(f.Keys) == 0 && len(f.Held) == 0 {
		concerns = append(concerns, Concern{"No indicators in " + f.Name,
			"It names no address, URL, domain, hash or CVE that can be a report key. Check that it is the right file."})
	}
	if len(f.Lapsed) > 0 {
		concerns = append(concerns, Concern{"Expired indicators in " + f.Name, fmt.Sprintf(
			"The file says that they are no longer valid, but they count as keys. Number of them: %d. "+
				"The argument valid_at of threatintel_collection_reports and threatintel_indicator_files holds them back.", len(f.Lapsed))})
	}
	if count := KeyCounts(f.Keys)[string(indicator.Malware)]; count > 0 && f.isNamedForFingerprints() {
		concerns = append(concerns, Concern{"Hashes in " + f.Name + " may not be those of files", fmt.Sprintf(
			"Only the file's name speaks of certificates or other fingerprints, so its hashes count as keys. Number of them: %d. "+
				"To hold them back, say so in the file, with a heading or a column name such as \"Certificate SHA-1\".", count)})
	}
	if len(f.Notes) > 0 {
		concerns = append(concerns, Concern{"Check " + f.Name, strings.Join(f.Notes, "\n")})
	}
	return concerns
}

// fingerprintWord leaves out "cert", which in a file's name is more often a response team.
var fingerprintWord = regexp.MustCompile(`(?i)(^|[^a-z])(certs|(certificate|thumbprint|ja3|jarm|hassh)s?|imphash(es)?)([^a-z]|$)`)

// isNamedForFingerprints is false if a hash is held back, since the content then tells the kinds apart.
func (f File) isNamedForFingerprints() bool {
	return fingerprintWord.MatchString(filepath.Base(f.Name)) && !slices.ContainsFunc(f.Held, func(held holdback.Held) bool {
		key, _ := indicator.InferKey(held.Key.Value)
		return key.Type == indicator.Malware
	})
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
