package knowngood

import (
	"errors"
	"strings"

	"terraform-provider-threatintel/internal/base/textcode"
)

// maxErrors keeps the wrong file from burying the output.
const maxErrors = 10

// AddFile takes a plain list or a MISP warning list, told apart by the content, and returns how many entries it has.
// An error gives the line of each bad entry.
func (b *Builder) AddFile(name string, data []byte) (int, error) {
	text := textcode.UnixLines(string(textcode.Decode(data)))
	switch {
	case strings.ContainsRune(text, 0):
		return 0, errors.New("it is not a text file; save it as a plain list in UTF-8")
	case strings.HasPrefix(strings.TrimSpace(text), "{"):
		return b.addWarningList(name, text)
	}
	return b.addPlainList(name, text)
}
