package acctest

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

// Result is one run of the CLI. Its assertions return it, so that they chain.
type Result struct {
	ExitCode    int
	Stdout      string
	Output      string // stdout, then stderr
	Diagnostics []Diagnostic

	t testing.TB
}

// Diagnostic is an error or a warning as the CLI reports it.
type Diagnostic struct {
	Severity, Summary, Detail, Address string
	Snippet                            struct{ Code string } // the line of HCL that it points at
}

func (d Diagnostic) mentions(phrases []string) bool {
	text := strings.Join([]string{d.Summary, d.Detail, d.Address, d.Snippet.Code}, "\n")
	return !slices.ContainsFunc(phrases, func(phrase string) bool { return !strings.Contains(text, phrase) })
}

func diagnosticsIn(output []byte) []Diagnostic {
	var found []Diagnostic
	for decoder := json.NewDecoder(bytes.NewReader(output)); ; {
		var message struct {
			Diagnostic  *Diagnostic
			Diagnostics []Diagnostic // validate prints one document
		}
		if decoder.Decode(&message) != nil {
			return slices.DeleteFunc(found, func(d Diagnostic) bool { return strings.Contains(d.Summary, "development overrides") })
		}
		found = append(found, message.Diagnostics...)
		if message.Diagnostic != nil {
			found = append(found, *message.Diagnostic)
		}
	}
}

// Exits requires this exit code.
func (r Result) Exits(code int) Result {
	r.t.Helper()
	if r.ExitCode != code {
		r.t.Fatalf("exit code %d, want %d\n%s", r.ExitCode, code, r.describe())
	}
	return r
}

// Succeeds requires exit code 0, which for Plan means no changes.
func (r Result) Succeeds() Result {
	r.t.Helper()
	return r.Exits(0)
}

// Fails requires an error whose summary, detail, address or line of HCL together hold all the phrases.
func (r Result) Fails(phrases ...string) Result {
	r.t.Helper()
	return r.Exits(1).reports("error", phrases)
}

// Warns requires a warning that holds all the phrases.
func (r Result) Warns(phrases ...string) Result {
	r.t.Helper()
	return r.reports("warning", phrases)
}

// NoWarnings requires that nothing was warned about.
func (r Result) NoWarnings() Result {
	r.t.Helper()
	if slices.ContainsFunc(r.Diagnostics, func(d Diagnostic) bool { return d.Severity == "warning" }) {
		r.t.Errorf("want no warning\n%s", r.describe())
	}
	return r
}

// Hides requires that none of the texts is anywhere in the output.
func (r Result) Hides(texts ...string) Result {
	r.t.Helper()
	for _, text := range texts {
		if strings.Contains(r.Output, text) {
			r.t.Errorf("the output shows %q\n%s", text, r.describe())
		}
	}
	return r
}

func (r Result) reports(severity string, phrases []string) Result {
	r.t.Helper()
	if !slices.ContainsFunc(r.Diagnostics, func(d Diagnostic) bool { return d.Severity == severity && d.mentions(phrases) }) {
		r.t.Errorf("no %s holds %q\n%s", severity, phrases, r.describe())
	}
	return r
}

func (r Result) describe() string {
	if len(r.Diagnostics) == 0 {
		return r.Output
	}
	var text strings.Builder
	for _, d := range r.Diagnostics {
		text.WriteString(d.Severity + ": " + d.Summary + " [" + d.Address + "] " + d.Snippet.Code + "\n  " + d.Detail + "\n")
	}
	return text.String()
}
