// Package publish keeps a TAXII 2.1 collection equal to a list of values, by the rules of STIX versioning.
//
// A server may count an object as stored and throw it away, or store it and answer with an error, and it may not be
// readable at all. So a Ledger records each version before it is sent, and a version stays there until proof comes.
package publish

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
)

// Content is what an object says. A change to any of it is a new version.
type Content struct {
	indicator.Key
	Description string    `json:"d,omitzero"`
	Rated       bool      `json:"r,omitzero"`
	Confidence  int       `json:"c,omitzero"`
	ValidUntil  millis    `json:"u,omitzero"`
	TLP         tlp.Level `json:"t,omitzero"`
}

// version is the latest version of one object that was sent, or may have been.
type version struct {
	Content
	ID       uuid.UUID `json:"id"`
	Created  millis    `json:"created"`
	Modified millis    `json:"modified"`
	Revoked  bool      `json:"revoked,omitzero"`

	// Unproven says that the server is not known to hold this version, so it is to be sent again.
	Unproven bool `json:"unproven,omitzero"`
	// Rejected says that the server refused the object's first version.
	Rejected bool `json:"rejected,omitzero"`
}

// Ledger is all that is needed to change or revoke what was published. A revocation leaves it once it is proved.
type Ledger struct {
	head     ledgerHead
	versions map[uuid.UUID]*version
}

type ledgerHead struct {
	// Address is the collection's URL when the ledger was last used.
	Address string `json:"address"`
	// Seed makes the ids of the next new objects, and is then replaced. So a run that is repeated from
	// the same ledger makes the same ids, and a value that returns after its revocation gets a new one.
	Seed uuid.UUID `json:"seed"`
	// Latest is the greatest modified that the ledger has held.
	Latest millis `json:"latest"`
}

// NewLedger returns the ledger of a collection to which nothing was sent.
func NewLedger() *Ledger {
	return &Ledger{head: ledgerHead{Seed: uuid.New()}, versions: map[uuid.UUID]*version{}}
}

// Len is the number of objects that are published, or whose revocation is not proved.
func (l *Ledger) Len() int { return len(l.versions) }

// Disown forgets the objects that another ledger holds.
func (l *Ledger) Disown(other *Ledger) {
	maps.DeleteFunc(l.versions, func(id uuid.UUID, _ *version) bool { return other.versions[id] != nil })
}

func (l *Ledger) newID(key indicator.Key) uuid.UUID {
	return uuid.NewSHA1(l.head.Seed, []byte(string(key.Type)+" "+key.Value))
}

func (l *Ledger) record(v *version) {
	l.versions[v.ID], l.head.Latest = v, max(l.head.Latest, v.Modified)
}

// sorted puts the oldest object of each value first.
func (l *Ledger) sorted() []*version {
	return slices.SortedFunc(maps.Values(l.versions), func(a, b *version) int {
		switch {
		case a.Key != b.Key:
			return indicator.Compare(a.Key, b.Key)
		case a.Created != b.Created:
			return cmp.Compare(a.Created, b.Created)
		}
		return bytes.Compare(a.ID[:], b.ID[:])
	})
}

// ledgerFormat starts the text, and is followed by base64 of gzip of JSON values: the head, then each version.
// A new format must still open this one.
const ledgerFormat = "1:"

// String is the ledger as it is stored.
func (l *Ledger) String() string {
	var text strings.Builder
	text.WriteString(ledgerFormat)
	encoded := base64.NewEncoder(base64.StdEncoding, &text)
	packed := gzip.NewWriter(encoded)
	values := jsontext.NewEncoder(packed, jsontext.AllowInvalidUTF8(true))
	// These fields always encode, and a Builder never fails.
	_ = json.MarshalEncode(values, l.head)
	for _, v := range l.sorted() {
		_ = json.MarshalEncode(values, v)
	}
	_, _ = packed.Close(), encoded.Close()
	return text.String()
}

// ParseLedger opens what String wrote.
func ParseLedger(text string) (*Ledger, error) {
	encoded, known := strings.CutPrefix(text, ledgerFormat)
	if !known {
		return nil, fmt.Errorf("it does not start with %q, the format that this release reads", ledgerFormat)
	}
	damaged := errors.New("it is cut off or altered")
	packed, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	if err != nil {
		return nil, damaged
	}
	l, values := NewLedger(), jsontext.NewDecoder(packed)
	if json.UnmarshalDecode(values, &l.head) != nil {
		return nil, damaged
	}
	for {
		v := new(version)
		switch err := json.UnmarshalDecode(values, v); {
		case errors.Is(err, io.EOF):
			return l, nil
		case err != nil, v.TLP < tlp.Unmarked, v.TLP > tlp.Red:
			return nil, damaged
		}
		l.record(v)
	}
}
