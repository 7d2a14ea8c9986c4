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
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/hashicorp/terraform-plugin-log/tflog"
	"github.com/natefinch/atomic"

	"terraform-provider-threatintel/internal/client"
)

const (
	privateFile = 0o600
	privateDir  = 0o700

	lockRetryDelay = 50 * time.Millisecond
	// lockTimeouts is the longest wait for another run, in request timeouts: one for its base, and one for its deltas.
	lockTimeouts = 2
)

// ErrLocked says that another run held a cache file for too long.
var ErrLocked = errors.New("another run has held the lock")

// CacheError says that the cache's folder cannot be used.
type CacheError struct{ Err error }

func (e *CacheError) Error() string { return e.Err.Error() }
func (e *CacheError) Unwrap() error { return e.Err }

// cacheKey stands for a service, an account and a category or feed.
type cacheKey [sha256.Size]byte

// cacheFile holds one category's chain. The accepted sizes of a category or feed are kept beside it.
type cacheFile struct {
	stem string // the path up to the ending
	key  cacheKey
}

func (f cacheFile) path() string { return f.stem + ".chain" }

// cacheFiles names each category's or feed's file, and proves that it can be kept before any quota is spent.
func cacheFiles[Name ~string](c *client.Client, dir string, names []Name) (map[Name]cacheFile, error) {
	if len(names) == 0 {
		return nil, nil
	}
	account, err := c.Account()
	if err != nil {
		return nil, err
	}
	if dir, err = prepareDir(dir); err != nil {
		return nil, &CacheError{err}
	}
	files := map[Name]cacheFile{}
	for _, name := range names {
		key := sha256.Sum256(append(account[:], name...))
		label, _, _ := strings.Cut(strings.ToLower(string(name)), " ")
		files[name] = cacheFile{key: key, stem: filepath.Join(dir, fmt.Sprintf("%s-%x", label, key[:8]))}
	}
	return files, nil
}

// defaultDir is in Terraform's data folder, unless a read-only checkout has no room for it.
// One that is there and cannot be written stays the default, and is an error: the accepted sizes in it must not be passed over.
func defaultDir() string {
	const name = "threatintel"
	dir := filepath.Join(cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform"), name)
	if users, err := os.UserCacheDir(); err == nil && os.MkdirAll(dir, privateDir) != nil { //nolint:gosec // It is the user's own data folder.
		return filepath.Join(users, name)
	}
	return dir
}

func prepareDir(dir string) (absolute string, err error) {
	if dir == "" {
		dir = defaultDir()
	}
	if err := os.MkdirAll(dir, privateDir); err != nil {
		return "", err
	}
	probe, err := os.CreateTemp(dir, "probe")
	if err != nil {
		return "", err
	}
	if err := errors.Join(probe.Close(), os.Remove(probe.Name())); err != nil {
		return "", err
	}
	return filepath.Abs(dir)
}

// lock waits for any other run that uses the file. The system frees the lock of a run that is killed.
func (f cacheFile) lock(ctx context.Context, patience time.Duration) (unlock func(), err error) {
	lock := flock.New(f.path()+".lock", flock.SetPermissions(privateFile))
	held, err := lock.TryLock()
	if err == nil && !held {
		tflog.Warn(ctx, "Waiting for another run to unlock the cache", map[string]any{"path": lock.Path(), "limit": patience.String()})
		waiting, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		if _, err = lock.TryLockContext(waiting, lockRetryDelay); errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
			return nil, fmt.Errorf("%w %s for over %s", ErrLocked, lock.Path(), patience)
		}
	}
	if err != nil && ctx.Err() == nil {
		err = &CacheError{err}
	}
	return func() { _ = lock.Unlock() }, err
}

// load returns the zero chain if there is no file yet, or one with no rows, as earlier releases wrote for an empty base.
func (f cacheFile) load() (chain, error) {
	content, err := os.ReadFile(f.path())
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return chain{}, nil
	case err != nil:
		return chain{}, &CacheError{err}
	}
	cached, err := decodeChain(content, f.key)
	if cached.scores.len() == 0 {
		return chain{}, err
	}
	return cached, nil
}

// store replaces the file in one step, or removes it for the zero chain. The caller holds the lock,
// so the draft can have a fixed name, and killed runs cannot fill the folder with drafts.
func (f cacheFile) store(c chain) error {
	if !c.pullID.Valid {
		if err := os.Remove(f.path()); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	draft, err := os.OpenFile(f.path()+".draft", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, privateFile)
	if err != nil {
		return err
	}
	if err := errors.Join(writeChain(draft, c, f.key), draft.Sync(), draft.Close()); err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return atomic.ReplaceFile(draft.Name(), f.path())
}
