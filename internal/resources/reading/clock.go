package reading

import (
	"slices"
	"time"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/intake/review"
)

// Apply plans again, and must reach the same known values, but is not told when the plan was made. So no known value may follow the clock.
// The review is read as of ReviewTime, and shows a key that expires after it with its time. What is sent is read as of now.

// ReviewTime is a recent time on which a plan and its apply agree: that of the last change, or else the start of the month.
func ReviewTime(lastChange time.Time) time.Time {
	now := time.Now().UTC()
	month := time.Date(now.Year(), now.Month(), 1, 0, 0, 0, 0, time.UTC)
	if lastChange.Before(month.AddDate(0, -1, 0)) {
		return month
	}
	return lastChange.UTC()
}

// horizon is later than any apply of a plan that is made now. It moves only once a year.
func horizon() time.Time { return time.Date(time.Now().UTC().Year()+2, 1, 1, 0, 0, 0, 0, time.UTC) }

// ExpiredBy reports whether a key has expired since the reading's time, so that a reading at this time would differ.
func (r *Result) ExpiredBy(now time.Time) bool {
	return r.followsClock && slices.ContainsFunc(r.Files, func(file *intake.File) bool {
		return !file.NextExpiry.IsZero() && !now.Before(file.NextExpiry)
	})
}

// MayExpire reports whether a value may expire before the apply. Results that count or list values must then be planned as unknown.
func (r *Result) MayExpire() bool {
	until := horizon()
	expires := func(held intake.Held) bool {
		return held.ValidUntil.After(r.Policy.ValidAt) && held.ValidUntil.Before(until)
	}
	return r.ExpiredBy(until) || r.followsClock && slices.ContainsFunc(r.Held, expires)
}

// Change returns the review of the sorted new keys and the held-back values, both of this reading.
func (r *Result) Change(added []indicator.Key, held []intake.Held, limit int) review.Change {
	change := review.Change{Batch: r.Batch, New: added, Held: held, Limit: limit}
	if r.followsClock {
		change.ExpiryShownUntil = horizon()
	}
	return change
}
