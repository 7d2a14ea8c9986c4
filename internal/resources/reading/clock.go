package reading

import (
	"cmp"
	"slices"
	"time"

	"terraform-provider-threatintel/internal/intake"
)

// ValidAt is the time by which values have expired: valid_at, or else now.
func (r *Result) ValidAt() time.Time { return cmp.Or(r.Policy.ValidAt, time.Now()) }

// applyWindow is how long a plan may be expected to wait for its apply.
const applyWindow = 12 * time.Hour

// MayExpire reports whether a value may expire between a plan and its apply, which plans again and must reach the same known values.
// Counts that are planned as unknown let a key that was sent earlier expire then. A new key changes the review, so Terraform stops.
func (r *Result) MayExpire() bool {
	now := time.Now()
	isNear := func(expiry time.Time) bool { return expiry.After(now) && expiry.Before(now.Add(applyWindow)) }
	return r.Policy.ValidAt.IsZero() && (slices.ContainsFunc(r.Files, func(file *intake.File) bool { return isNear(file.NextExpiry) }) ||
		slices.ContainsFunc(r.Held, func(held intake.Held) bool { return isNear(held.ValidUntil) }))
}
