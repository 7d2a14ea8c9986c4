package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf16"
)

// terminal takes all that the program prints, so that no file can send a control character to the screen.
type terminal struct {
	stdout, stderr io.Writer
	failed         bool
}

func (t *terminal) print(text string) {
	if _, err := io.WriteString(t.stdout, visible(text)); err != nil {
		t.fail("cannot print the result", err.Error())
	}
}

func printJSON[Result any](t *terminal, result Result) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // The & of a URL stays readable.
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(result); err != nil {
		t.fail("cannot print the result", err.Error())
	}
	t.print(text.String())
}

func (t *terminal) warn(summary, detail string) { t.report("Warning", summary, detail) }

func (t *terminal) fail(summary, detail string) {
	t.failed = true
	t.report("Error", summary, detail)
}

func (t *terminal) misused(problem string) int {
	t.report("Error", problem, `Run "threatintel help" for the commands and flags.`)
	return exitUsage
}

func (t *terminal) report(severity, summary, detail string) {
	text := severity + ": " + oneLine(summary) + "\n"
	for line := range strings.SplitSeq(detail, "\n") {
		if line != "" {
			text += "  " + line + "\n"
		}
	}
	_, _ = io.WriteString(t.stderr, visible(text)) // There is nowhere left to say that this failed.
}

// oneLine keeps a file's name from starting a line of its own.
func oneLine(text string) string { return strings.ReplaceAll(text, "\n", `\u000a`) }

// visible escapes every character that does not show, but for line ends. It does so as JSON does, so JSON keeps its meaning.
func visible(text string) string {
	var safe strings.Builder
	safe.Grow(len(text))
	for _, r := range text {
		if r == '\n' || unicode.IsGraphic(r) {
			safe.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&safe, `\u%04x`, unit)
		}
	}
	return safe.String()
}
