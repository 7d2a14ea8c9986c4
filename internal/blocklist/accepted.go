package blocklist

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"terraform-provider-threatintel/internal/client"
)

// An accepted size is kept in the name of an empty file. So it can be neither half written nor damaged, and needs no lock.
const (
	// sizeInfix follows a feed's stem. Its number is the version of the name's format.
	sizeInfix = ".size1_"
	// sizeFields are the time in nanoseconds, the list and the rows.
	sizeFields = "%d_%x_%d"
	// maxSizeFiles bounds one feed's files where every run has a new working folder.
	maxSizeFiles = 100
)

// listID tells apart the lists that share a cache, so that what one accepts does not lower another's guard.
type listID uint32

func listIDOf(description string) listID {
	sum := sha256.Sum256([]byte(description))
	return listID(sum[0])<<24 | listID(sum[1])<<16 | listID(sum[2])<<8 | listID(sum[3])
}

type acceptedSize struct {
	at   int64
	list listID
	rows int
}

// history is the sizes at which lists last accepted one feed. All lists of a run share it, and compare with what was there at its start.
type history struct {
	prefix string // of its files' paths
	found  []acceptedSize

	mutex   sync.Mutex
	refused map[listID]bool
}

func openHistory(ctx context.Context, c *client.Client, stem string) (*history, error) {
	return client.Once(ctx, c, stem, func() (h *history, err error) {
		h = &history{prefix: stem + sizeInfix, refused: map[listID]bool{}}
		h.found, err = h.load()
		return h, err
	})
}

// load gives the newest first.
func (h *history) load() ([]acceptedSize, error) {
	files, err := os.ReadDir(filepath.Dir(h.prefix))
	if err != nil {
		return nil, &CacheError{err}
	}
	var sizes []acceptedSize
	for _, file := range files {
		if fields, found := strings.CutPrefix(file.Name(), filepath.Base(h.prefix)); found {
			var size acceptedSize
			if _, err := fmt.Sscanf(fields, sizeFields, &size.at, &size.list, &size.rows); err == nil {
				sizes = append(sizes, size)
			}
		}
	}
	slices.SortFunc(sizes, func(a, b acceptedSize) int { return cmp.Compare(b.at, a.at) })
	return sizes, nil
}

// last gives what the list accepted last. A list that is new, or has moved, starts from what any list accepted last.
func (h *history) last(list listID) (rows int, found bool) {
	if len(h.found) == 0 {
		return 0, false
	}
	own := slices.IndexFunc(h.found, func(size acceptedSize) bool { return size.list == list })
	return h.found[max(own, 0)].rows, true
}

// accept does nothing once the same list has been refused in this run, as it is where two blocks differ only in their guard.
func (h *history) accept(list listID, rows int) error {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.refused[list] {
		return nil
	}
	return h.store(list, rows)
}

// refuse makes the size that the list was compared with its own, so that nothing but its own acceptance ends the refusal.
func (h *history) refuse(list listID, rows int) error {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.refused[list] = true
	return h.store(list, rows)
}

func (h *history) store(list listID, rows int) error {
	older, err := h.load()
	if err != nil {
		return err
	}
	newest := acceptedSize{at: time.Now().UnixNano(), list: list, rows: rows}
	if len(older) > 0 {
		if older[0].list == list && older[0].rows == rows {
			return nil
		}
		newest.at = max(newest.at, older[0].at+1) // Another machine's clock may be ahead.
	}
	if err := os.WriteFile(h.path(newest), nil, privateFile); err != nil {
		return &CacheError{err}
	}
	for i, size := range older {
		if size.list == list || i+1 >= maxSizeFiles {
			if err := os.Remove(h.path(size)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return &CacheError{err}
			}
		}
	}
	return nil
}

func (h *history) path(size acceptedSize) string {
	return h.prefix + fmt.Sprintf(sizeFields, size.at, size.list, size.rows)
}
