package indicatorfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"terraform-provider-threatintel/internal/intake/finding"
)

// Load returns the bytes of a regular file of at most MaxSize. Its errors name the path.
func Load(path string) ([]byte, error) {
	// Checked before opening, which on a pipe would wait for a writer.
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder; name each file, for example with fileset()", path)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > MaxSize:
		return nil, fmt.Errorf("%s is %w", path, finding.ErrTooLarge)
	}
	return os.ReadFile(path) //nolint:gosec // Reading the file that the user names is the purpose.
}
