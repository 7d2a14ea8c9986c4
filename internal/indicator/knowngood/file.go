package knowngood

import (
	"errors"
	"strings"

	"terraform-provider-threatintel/internal/base/textcode"
)

// maxErrors keeps the wrong file from burying the output.
const maxErrors = 10

// Contents says what a file gave.
type Contents struct {
	Entries int // that are used
	// Skipped counts the odd entries of a warning list, and SkipReasons gives the first few, each with its line.
	Skipped     int
	SkipReasons []error
}

// AddFile takes a plain list or a MISP warning list, told apart by the content. An error gives the line of each bad entry.
func (b *Builder) AddFile(name string, data []byte) (Contents, error) {
	text := textcode.UnixLines(string(textcode.Decode(data)))
	switch {
	case strings.ContainsRune(text, 0):
		return Contents{}, errors.New("it is not a text file; save it as a plain list in UTF-8")
	case strings.HasPrefix(strings.TrimSpace(text), "{"):
		return b.addWarningList(name, text)
	}
	count, err := b.addPlainList(name, text)
	return Contents{Entries: count}, err
}
