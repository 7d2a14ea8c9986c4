// Package jsonwalk visits the values of a JSON document in one pass, and knows the line of each.
// Its errors quote nothing of the document, which may be marked.
package jsonwalk

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"
)

// The limits of a document. A few bytes make an item, and a reader may spend a hundred on each.
const (
	MaxDepth = 256
	// MaxContainers counts objects and arrays, and MaxItems all that they hold.
	MaxContainers = 2_000_000
	MaxItems      = 8_000_000
)

// ErrTooMany refuses a document past MaxContainers or MaxItems.
var ErrTooMany = fmt.Errorf("it has more than the limit of %d million JSON objects and arrays, or %d million items in them",
	MaxContainers/1_000_000, MaxItems/1_000_000)

// Walker stands before a value. After its first error it finds nothing more.
type Walker struct {
	// text is the document again, so that a name or a string is a part of it and costs no allocation.
	text    string
	decoder *jsontext.Decoder
	err     error
	// lines is the number of line ends before the offset counted.
	lines, counted    int
	containers, items int
}

// Field is a string, number or boolean as text, and the line that it is on.
type Field struct {
	Text string
	Line int
}

// New starts before the first value of text, which is UTF-8. The strings that it yields share text's memory, so text must never change.
func New(text []byte) *Walker {
	lenient := []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
	shared := unsafe.String(unsafe.SliceData(text), len(text)) //nolint:gosec // A copy would double the memory for a large file.
	return &Walker{text: shared, decoder: jsontext.NewDecoder(bytes.NewBuffer(text), lenient...)}
}

// Starts reports whether text begins with an object or an array.
func Starts(text []byte) bool {
	text = bytes.TrimSpace(text)
	return bytes.HasPrefix(text, []byte("{")) || bytes.HasPrefix(text, []byte("["))
}

// Err returns the first error.
func (w *Walker) Err() error { return w.err }

// Items is how many members and elements have been met.
func (w *Walker) Items() int { return w.items }

// Fail ends the walk, unless err is nil.
func (w *Walker) Fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

// AtObject reports whether an object comes next.
func (w *Walker) AtObject() bool { return w.err == nil && w.decoder.PeekKind() == '{' }

// AtArray reports whether an array comes next.
func (w *Walker) AtArray() bool { return w.err == nil && w.decoder.PeekKind() == '[' }

// More reports whether anything follows a top-level value.
func (w *Walker) More() bool {
	return w.err == nil && strings.TrimSpace(w.text[w.offset():]) != ""
}

// Members enters the object or array that comes next, and yields the name of each member, or "" in an array.
// The loop's body must consume the member's value, and must not break.
func (w *Walker) Members() iter.Seq[string] {
	return func(yield func(string) bool) {
		named := w.AtObject()
		w.delimiter()
		if w.containers++; w.decoder.StackDepth() > MaxDepth {
			w.Fail(fmt.Errorf("line %d: nested deeper than the limit of %d levels", w.Line(), MaxDepth))
		}
		for w.err == nil {
			if next := w.decoder.PeekKind(); next == '}' || next == ']' {
				w.delimiter()
				return
			}
			if w.items++; w.items > MaxItems || w.containers > MaxContainers {
				w.Fail(fmt.Errorf("line %d: %w; split it into several files", w.Line(), ErrTooMany))
			}
			var name string
			if named {
				name = w.scalar()
			}
			if w.err != nil || !yield(name) {
				return
			}
		}
	}
}

// Leaves consumes a value, and calls visit for each string, number and boolean in it.
// name is that of the nearest member around it, and owner that of the next one out.
func (w *Walker) Leaves(owner, name string, visit func(owner, name string, leaf Field)) {
	if !w.AtObject() && !w.AtArray() {
		if text := w.scalar(); text != "" {
			visit(owner, name, Field{text, w.Line()})
		}
		return
	}
	for member := range w.Members() {
		if member == "" {
			w.Leaves(owner, name, visit)
		} else {
			w.Leaves(name, member, visit)
		}
	}
}

// Line is where the last token ended.
func (w *Walker) Line() int {
	offset := w.offset()
	w.lines += strings.Count(w.text[w.counted:offset], "\n")
	w.counted = offset
	return w.lines + 1
}

// NextLine is where the next token starts.
func (w *Walker) NextLine() int {
	rest := w.text[w.offset():]
	return w.Line() + strings.Count(rest[:len(rest)-len(strings.TrimLeft(rest, " \t\r\n"))], "\n")
}

func (w *Walker) offset() int { return int(w.decoder.InputOffset()) }

func (w *Walker) delimiter() {
	if _, err := w.decoder.ReadToken(); err != nil {
		w.Fail(w.describe(err))
	}
}

// scalar returns "" for null.
func (w *Walker) scalar() string {
	if w.err != nil {
		return ""
	}
	raw, err := w.decoder.ReadValue()
	if err != nil {
		w.Fail(w.describe(err))
		return ""
	}
	switch text := w.text[w.offset()-len(raw) : w.offset()]; {
	case text == "null":
		return ""
	case text[0] != '"':
		return text
	case strings.IndexByte(text, '\\') < 0:
		return text[1 : len(text)-1]
	}
	unquoted, _ := jsontext.AppendUnquote(nil, raw) // It fails only for bad UTF-8, which it replaces.
	return string(unquoted)
}

// describe words the cause anew, since the decoder's messages quote the document.
func (w *Walker) describe(err error) error {
	offset, cause := w.offset(), "a missing or stray comma, quote or bracket"
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset, err = min(int(syntax.ByteOffset), len(w.text)), syntax.Err
	}
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		cause = "the document ends too early"
	case strings.Contains(err.Error(), "in string"):
		cause = "a line break or a bad escape in a string"
	}
	return fmt.Errorf("line %d: malformed JSON: %s", 1+strings.Count(w.text[:offset], "\n"), cause)
}
