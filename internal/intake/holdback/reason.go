package holdback

import "terraform-provider-threatintel/internal/intake/finding"

// Reason says why a value is held back.
type Reason string

// The reasons, as users see them.
const (
	Credentials     Reason = "credentials"
	BadValue        Reason = "bad_value"
	Unsupported     Reason = "unsupported"
	Withdrawn       Reason = "withdrawn"
	Benign          Reason = "benign"
	Reference       Reason = "reference"
	NotForDetection Reason = "not_for_detection"
	Doubtful        Reason = "doubtful"
	Expired         Reason = "expired"
	KnownGood       Reason = "known_good"
)

// contextReasons is in order of precedence: a value with several is shown under the first.
var contextReasons = []struct {
	context finding.Context
	reason  Reason
}{
	{finding.Bad, BadValue},
	{finding.Unsupported, Unsupported},
	{finding.Withdrawn, Withdrawn},
	{finding.Benign, Benign},
	{finding.Reference, Reference},
	{finding.NotForDetection, NotForDetection},
	{finding.Doubtful, Doubtful},
}

//nolint:gosec // These are sentences, and no password.
var explanations = map[Reason]string{
	Credentials:     "is a URL with a password",
	BadValue:        "is not valid",
	Unsupported:     "is of a kind that the service has no key for",
	Withdrawn:       "is revoked, deleted or superseded",
	Benign:          "is marked as harmless",
	Reference:       "is a link to something about the threat",
	NotForDetection: "is marked as not for detection",
	Doubtful:        "is likely no indicator",
	Expired:         "has expired",
	KnownGood:       "is known to be good",
}
