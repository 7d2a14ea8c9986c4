package intake

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"

	"terraform-provider-threatintel/internal/base/textcode"
	"terraform-provider-threatintel/internal/indicator/knowngood"
	"terraform-provider-threatintel/internal/intake/record"
)

// Load returns the bytes of a regular file of at most record.MaxSize. Its errors name the path.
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
	case info.Size() > record.MaxSize:
		return nil, fmt.Errorf("%s is %w", path, record.ErrTooLarge)
	}
	return os.ReadFile(path) //nolint:gosec // Reading the file that the user names is the purpose.
}

// TextSHA256 returns the hex digest of a file's text with LF line ends and no byte-order mark,
// which is the same for a Windows checkout as for any other.
func TextSHA256(data []byte) string {
	digest := sha256.New()
	if text := textcode.Decode(data); bytes.IndexByte(text, '\r') < 0 {
		digest.Write(text) // with no copy
	} else {
		_, _ = io.WriteString(digest, textcode.UnixLines(string(text))) // A digest takes any bytes.
	}
	return hex.EncodeToString(digest.Sum(nil))
}

// memoKey goes by a file's content and not its date, so a file that has changed is always read again.
type memoKey struct {
	content   uint64
	settings  string
	knownGood *knowngood.Set
}

var (
	memoSeed = maphash.MakeSeed()
	memo     sync.Map // of memoKey to func() (*File, error)
)

// readOnce reads equal bytes once in a process. Terraform plans a resource twice and applies it, and resources share files.
func (p Policy) readOnce(source Source, read func() (*File, error)) (*File, error) {
	key, described := memoKey{content: maphash.Bytes(memoSeed, source.Data), knownGood: p.KnownGood}, p
	described.KnownGood, source.Data = nil, nil
	key.settings = fmt.Sprintf("%#v %#v", described, source)
	for {
		stored, _ := memo.LoadOrStore(key, sync.OnceValues(func() (*File, error) {
			file, err := read()
			if err == nil {
				file.memoKey = key
			}
			return file, err
		}))
		once, _ := stored.(func() (*File, error))
		file, err := once()
		if err != nil {
			return nil, err
		}
		if !p.ValidAt.IsZero() || file.NextExpiry.IsZero() || time.Now().Before(file.NextExpiry) {
			return file, nil
		}
		memo.Delete(key)
	}
}

// Forget lets the memory of the batch's large files go with it. Whoever needs one of them later reads it again.
func (b *Batch) Forget() {
	const large = 100_000
	for _, file := range b.Files {
		if len(file.Records) >= large {
			memo.Delete(file.memoKey)
		}
	}
}
