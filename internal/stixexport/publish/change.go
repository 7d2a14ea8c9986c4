package publish

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"terraform-provider-threatintel/internal/indicator"
)

// Change is what must be sent to bring a collection from a ledger to what is wanted.
type Change struct {
	// New have no live object, Updated get a new version, and Resent get the same version again.
	New, Updated, Resent []Content
	// Revoked includes the revocations that are not yet proved.
	Revoked []Content
	// Published is what the collection holds afterwards, sorted by key. A value that has expired since it was
	// published stays in it, so that the clock alone changes nothing: its valid_until has already ended it.
	Published []Content

	steps []step // the revocations first
	valid int    // objects in the ledger that have not expired
	lost  int    // those of them that are revoked
}

// step is one object to send. It has no old version if it is new.
type step struct {
	old     *version
	content Content
	revokes bool
}

// Compare works out the change, given the time by which the files' expiry was judged. It leaves the ledger as it is.
func (l *Ledger) Compare(wanted Wanted, at time.Time) *Change {
	var (
		change Change
		later  []step
		live   = make(map[indicator.Key]*version, len(l.versions))
		now    = millis(at.UnixMilli())
	)
	for _, v := range l.sorted() {
		lapsed := wanted.lapsed(v.Content, now)
		stays := !v.Revoked && live[v.Key] == nil && (lapsed || wanted.has(v.Content))
		if stays {
			live[v.Key] = v
		} else {
			change.Revoked, change.steps = append(change.Revoked, v.Content), append(change.steps, step{v, v.Content, true})
		}
		if stays && lapsed {
			change.Published = append(change.Published, v.Content)
		}
		if !v.hasExpired(now) {
			if change.valid++; !stays {
				change.lost++
			}
		}
	}
	change.Published = append(change.Published, wanted.values...)
	slices.SortFunc(change.Published, compareContents)

	for _, content := range change.Published {
		old := live[content.Key]
		switch {
		case old == nil:
			change.New = append(change.New, content)
		case old.Content != content:
			change.Updated = append(change.Updated, content)
		case old.Unproven:
			change.Resent = append(change.Resent, content)
		default:
			continue
		}
		later = append(later, step{old: old, content: content})
	}
	change.steps = append(change.steps, later...)
	return &change
}

// Len is the number of objects to send.
func (c *Change) Len() int { return len(c.steps) }

// Shrink says how many objects are revoked, and out of how many. Those that have expired count in neither.
func (c *Change) Shrink() (revoked, of int) { return c.lost, c.valid }

// Digest stands for all that is published afterwards.
func (c *Change) Digest() string {
	digest := sha256.New()
	for _, p := range c.Published {
		fmt.Fprintf(digest, "%s %q %q %t %d %d %d\n", p.Type, p.Value, p.Description, p.Rated, p.Confidence, p.ValidUntil, p.TLP)
	}
	return hex.EncodeToString(digest.Sum(nil))
}

// version is what the step sends. An unproven version goes again as it was; anything else gets a later modified,
// since a server keeps only the first of two objects with the same one.
func (s step) version(l *Ledger, now millis) *version {
	if s.old == nil {
		return &version{Content: s.content, ID: l.newID(s.content.Key), Created: now, Modified: now, Unproven: true}
	}
	next := *s.old
	if next.Content != s.content || next.Revoked != s.revokes {
		next.Content, next.Revoked, next.Modified = s.content, s.revokes, max(now, next.Modified+1)
		next.Rejected = next.Rejected && s.revokes
	}
	next.Unproven = true
	return &next
}
