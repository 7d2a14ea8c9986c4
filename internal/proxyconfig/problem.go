package proxyconfig

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Problem is an error or a warning about one value. It quotes no value but a plain name:
// a provider is not told which values came from sensitive variables.
type Problem struct {
	Path    Path
	Warning bool
	// ID is set if accept can silence the problem.
	ID WarningID
	// Secret says that the HCL at Path may spell out a secret, and so must not be shown.
	Secret bool
	// Subject says where the value is: its argument, or its document, line and key.
	Subject string
	// Fault completes the sentence that Subject starts.
	Fault string
	// Advice says why it matters and what to do.
	Advice string
}

// Summary names the place, since Terraform cannot point into a nested attribute
// and folds warnings with equal summaries into one.
func (p Problem) Summary() string {
	if p.ID == "" {
		return p.Subject + " " + p.Fault
	}
	return fmt.Sprintf("%s %s [%s]", p.Subject, p.Fault, p.ID)
}

// Problems is everything found in a configuration or an imported file.
type Problems []Problem

// Errors leaves out the warnings.
func (ps Problems) Errors() Problems {
	return slices.DeleteFunc(slices.Clone(ps), func(p Problem) bool { return p.Warning })
}

// maxProblems bounds the errors, and also the warnings, so that a huge wrong file is refused quickly.
const maxProblems = 1000

// reporter collects problems and words their places.
type reporter struct {
	problems         Problems
	errors, warnings int
	// parsed is the configuration with each document's tree in place of its text.
	parsed Value
	// unchecked are the paths of allow_unknown_keys. While that list is unknown, any key may turn out to be on it.
	unchecked        []string
	uncheckedPending bool
	strict           bool
	// accepted is the list accept. While it is unknown, any id may turn out to be on it.
	accepted Value
}

func (r *reporter) refuse(path Path, fault, advice string) {
	// The owner of proxy_identity may not be the one who can mend its base.
	if path.inDocument() && path[0].Name == baseArgument {
		r.refuseOrList(path, fault, advice)
	} else {
		r.report(Problem{Path: path, Fault: fault, Advice: advice})
	}
}

// refuseOrList refuses a value of a document, and says how to pass it unchecked.
func (r *reporter) refuseOrList(path Path, fault, advice string) {
	r.report(Problem{Path: path, Fault: fault,
		Advice: fmt.Sprintf("%s To pass it unchecked, list %q in allow_unknown_keys.", advice, strings.Join(path.keyNames(), "."))})
}

func (r *reporter) warn(id WarningID, path Path, fault, advice string) {
	r.report(Problem{Path: path, Warning: true, ID: id, Fault: fault, Advice: advice})
}

// found returns the problems, with strict applied. That waits until now, since some checks only run if there is no error.
func (r *reporter) found() Problems {
	problems := slices.Clone(r.problems)
	for i, p := range problems {
		if p.Warning && r.strict {
			problems[i].Warning, problems[i].Advice = false, p.Advice+" It is an error because strict is set."
		}
	}
	return problems
}

func (r *reporter) isRefused() bool { return r.errors > 0 || r.strict && r.warnings > 0 }

func (r *reporter) report(p Problem) {
	if !r.isUnchecked(p.Path) {
		r.add(p)
	}
}

// add records a problem that allow_unknown_keys cannot excuse.
func (r *reporter) add(p Problem) {
	if p.ID != "" {
		if r.accepted.hasUnknown() || slices.ContainsFunc(r.accepted.Items, func(id Value) bool { return id.Text == string(p.ID) }) {
			return
		}
		p.Advice += fmt.Sprintf("\n\nIf this is meant, set accept = [%q].", p.ID)
	}
	count := r.count(p)
	if *count++; *count > maxProblems {
		return
	}
	document, _ := p.Path.split()
	p.Secret = len(document) > 0
	if p.Subject == "" {
		p.Subject = r.describe(p.Path)
	}
	if *count == maxProblems {
		p.Advice += fmt.Sprintf(" Only the first %d such messages are shown.", maxProblems)
	}
	r.problems = append(r.problems, p)
}

func (r *reporter) hasProblemAt(path Path) bool {
	return slices.ContainsFunc(r.problems, func(p Problem) bool { return slices.Equal(p.Path, path) })
}

// count returns the counter for problems as grave as p.
func (r *reporter) count(p Problem) *int {
	if p.Warning {
		return &r.warnings
	}
	return &r.errors
}

func (r *reporter) isUnchecked(path Path) bool {
	key := strings.Join(path.keyNames(), ".") + "."
	return path.inDocument() &&
		(r.uncheckedPending || slices.ContainsFunc(r.unchecked, func(allowed string) bool { return strings.HasPrefix(key, allowed+".") }))
}

// describe gives "gateway.yaml, line 7: server.http2" for a place in YAML, and the path for one in HCL.
func (r *reporter) describe(path Path) string {
	document, within := path.split()
	switch _, line := r.parsed.follow(path); {
	case len(document) == 0 || path[0].Name == configArgument:
		return path.String()
	case len(within) == 0:
		return document[len(document)-1].Name
	default:
		return atLine(document, line) + ": " + within.String()
	}
}

func atLine(document Path, line int) string {
	return fmt.Sprintf("%s, line %d", document[len(document)-1].Name, line)
}

var (
	// Only a key like this is ever quoted. Any other may be a slip that holds a secret, as in {client_secret:abc}.
	ordinaryKey = regexp.MustCompile(`^[A-Za-z][\w.-]{0,39}$`)
	plainName   = regexp.MustCompile(`^[\w/][\w ./-]{0,79}$`)
)

// quotedName returns a space and the name in quotes, or nothing if the text is more than a plain name or path.
func quotedName(text string) string {
	if !plainName.MatchString(text) {
		return ""
	}
	return " " + strconv.Quote(text)
}
