package intake

import (
	"slices"

	"terraform-provider-threatintel/internal/indicator"
)

// Reason is the kind of cause for which a value is held back. Several rules may share one.
type Reason string

// The reasons, as users see them.
const (
	Credentials     Reason = "credentials"
	Personal        Reason = "personal"
	BadValue        Reason = "bad_value"
	Unsupported     Reason = "unsupported"
	Withdrawn       Reason = "withdrawn"
	Benign          Reason = "benign"
	Reference       Reason = "reference"
	NotForDetection Reason = "not_for_detection"
	Unflagged       Reason = "unflagged"
	Doubtful        Reason = "doubtful"
	Expired         Reason = "expired"
	LowConfidence   Reason = "low_confidence"
	Private         Reason = "private"
	KnownGood       Reason = "known_good"
)

// The rules that other code names.
const (
	// AddressBlock holds back a block or range against which nothing else speaks. A firewall can take it.
	AddressBlock     = "address_block"
	clearedElsewhere = "cleared_elsewhere"
	ownKnownGood     = "own_known_good"
	notUTF8          = "not_utf8"
)

// Rule holds back one kind of value. No rule files one.
type Rule struct {
	ID     string
	Reason Reason
	// Why completes a sentence about the value.
	Why string
	// Takes are files in which the rule holds a value back, and Leaves are files in which it must not. The tests run them.
	// A first line such as "==> name" gives the file's name, and one that starts with "prose" is read as prose.
	Takes, Leaves []string

	// when looks at all but the value's text. value, if any, then looks at that.
	when  func(*subject) bool
	value func(*subject, indicator.Key) bool
}

// RuleByID returns nil for an unknown id.
func RuleByID(id string) *Rule {
	if i := slices.IndexFunc(Rules, func(rule Rule) bool { return rule.ID == id }); i >= 0 {
		return &Rules[i]
	}
	return nil
}

// outranks reports whether a later occurrence of a value is the one to show: the one that clears it, or that a firewall can take.
func (r *Rule) outranks(earlier *Rule) bool {
	clears := func(r *Rule) bool { return r.Reason == Benign && r.ID != clearedElsewhere }
	return !clears(earlier) && (clears(r) || r.ID == AddressBlock && earlier.ID != AddressBlock)
}
