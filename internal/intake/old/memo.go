package intake

import (
	"fmt"
	"hash/maphash"
	"sync"

	"terraform-provider-threatintel/internal/indicator/knowngood"
	"terraform-provider-threatintel/internal/intake/finding"
	"terraform-provider-threatintel/internal/intake/holdback"
	"terraform-provider-threatintel/internal/intake/indicatorfile"
)

// reading is all that decides a file's result, beside its bytes.
type reading struct {
	options        indicatorfile.Options
	policy         holdback.Policy
	upload, isText bool
}

// memoKey goes by a file's content and not its name or date, so a file that has changed is always read again.
type memoKey struct {
	content   uint64
	settings  string
	knownGood *knowngood.Set
}

var (
	memoSeed = maphash.MakeSeed()
	memoLock sync.Mutex
	memo     = map[memoKey]func() (File, error){}
)

// readOnce parses equal bytes once in a process. Terraform plans a resource twice and applies it, and resources share files.
func readOnce(name string, data []byte, how reading, parse func() (finding.Document, error)) (File, error) {
	described := how
	described.policy.KnownGood = nil
	key := memoKey{maphash.Bytes(memoSeed, data), fmt.Sprintf("%#v", described), how.policy.KnownGood}

	memoLock.Lock()
	read, known := memo[key]
	if !known {
		read = sync.OnceValues(func() (File, error) {
			document, err := parse()
			if err != nil {
				return File{}, err
			}
			file := File{Format: document.Format, Version: document.Version, Notes: document.Notes}
			file.Result, err = how.policy.Apply(document)
			return file, err
		})
		memo[key] = read
	}
	memoLock.Unlock()

	file, err := read()
	file.Name = name
	return file, err
}
