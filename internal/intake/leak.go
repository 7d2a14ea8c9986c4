package intake

import "terraform-provider-threatintel/internal/indicator"

// Leak returns the rule by which a key is private, personal or secret, whatever its file says of it. It is nil if release names the key.
func (p Policy) Leak(key indicator.Key) *Rule {
	if key.Type == "" || p.Release.values[key] {
		return nil
	}
	for i := range Rules {
		rule := &Rules[i]
		leaks := rule.Reason == Credentials || rule.Reason == Personal || rule.Reason == Private
		if leaks && !p.Release.reasons[rule.Reason] && rule.value(nil, key) {
			return rule
		}
	}
	return nil
}
