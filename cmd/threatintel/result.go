package main

import (
	"time"

	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/intake/record"
)

// result is what check -json prints. Its names are those of the data source threatintel_indicator_files.
type result struct {
	Records    []entry        `json:"records"`
	Held       []entry        `json:"held_back"`
	KeyCounts  map[string]int `json:"key_counts"`
	HeldCounts map[string]int `json:"held_back_counts"`
	TLP        *string        `json:"tlp"`
}

// entry is one occurrence of a value. One that is marked above -show-tlp has no Value and no Description.
type entry struct {
	Value       *string    `json:"value"`
	Type        *string    `json:"type"`
	Kind        *string    `json:"kind"`
	Source      string     `json:"source"`
	Line        int32      `json:"line"`
	TLP         *string    `json:"tlp"`
	Description *string    `json:"description"`
	Confidence  *uint8     `json:"confidence"`
	ValidUntil  *time.Time `json:"valid_until"`
	Reason      string     `json:"reason,omitempty"`
	Rule        string     `json:"rule,omitempty"`
	// Related says that why found another value than the one sought.
	Related bool `json:"related,omitempty"`
}

func resultOf(batch *intake.Batch) result {
	r := result{
		Records: make([]entry, 0, len(batch.Keys)), Held: make([]entry, 0, len(batch.Held)),
		KeyCounts: intake.KeyCounts(batch.Keys), HeldCounts: intake.HeldCounts(batch.Held), TLP: orNull(batch.TLP.String()),
	}
	for each := range batch.Records() {
		r.Records = append(r.Records, entryOf(batch, each, nil))
	}
	for _, held := range batch.Held {
		r.Held = append(r.Held, entryOf(batch, held.Record, held.Rule))
	}
	return r
}

// entryOf takes a nil rule for a key.
func entryOf(batch *intake.Batch, each record.Record, rule *intake.Rule) entry {
	e := entry{
		Type: orNull(string(each.Key.Type)), Kind: orNull(each.Kind()), Source: each.Source, Line: each.Line,
		TLP: orNull(each.TLP.String()), ValidUntil: orNull(each.ValidUntil.UTC()),
	}
	if each.Rated {
		e.Confidence = &each.Confidence
	}
	value := each.Key.Value
	if rule != nil {
		value, e.Reason, e.Rule = each.Text(), string(rule.Reason), rule.ID
	}
	if !batch.Hidden(each.Key) {
		e.Value, e.Description = &value, orNull(batch.Shown(each.Description()))
	}
	return e
}

func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
