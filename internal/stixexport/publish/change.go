package publish

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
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
}

// Edit is a new version of a value.
type Edit struct{ Before, After Content }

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

// Shrink says how many objects in force the change revokes, and out of how many.
// One that has expired, or whose revocation an earlier run began, counts in neither.
func (l *Ledger) Shrink(change *Change, now time.Time) (revoked, of int) {
	inForce := func(v *version) bool { return !v.Revoked && !v.hasExpired(millis(now.UnixMilli())) }
	for _, v := range l.versions {
		if inForce(v) {
			of++
		}
	}
	for _, s := range change.steps {
		if s.revokes && inForce(s.old) {
			revoked++
		}
	}
	return revoked, of
}

// Discloses is the highest marking of the earlier values that are sent, if only to revoke them, to a server that may never have had them.
func (c *Change) Discloses() (highest tlp.Level) {
	for _, s := range c.steps {
		if s.old != nil && s.old.Unproven && !s.old.Revoked {
			highest = max(highest, s.content.TLP)
		}
	}
	return highest
}

// Edits gives what each updated value said before, and says afterwards.
func (c *Change) Edits() map[indicator.Key]Edit {
	edits := make(map[indicator.Key]Edit, len(c.Updated))
	for _, s := range c.steps {
		if s.old != nil && s.old.Content != s.content {
			edits[s.content.Key] = Edit{s.old.Content, s.content}
		}
	}
	return edits
}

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
