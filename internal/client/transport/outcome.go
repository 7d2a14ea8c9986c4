package transport

import (
	"errors"
	"net/http"
)

// Outcome is what the result of a write proves.
type Outcome int

const (
	// NotKnown is a write that may have taken effect, wholly, in part or not at all. Only a read can tell.
	NotKnown Outcome = iota
	// Written is a write whose answer was empty or plainly a success.
	Written
	// Refused is a write that surely had no effect.
	Refused
	// AlreadyThere is a write that was refused with a 409 which plainly says that the collection has a key in it.
	AlreadyThere
)

// OutcomeOf takes the error of a write, or nil.
func OutcomeOf(err error) Outcome {
	if err == nil {
		return Written
	}
	if broken, ok := errors.AsType[*ConnectionError](err); ok && !broken.Sent {
		return Refused
	}
	answer, ok := errors.AsType[*StatusError](err)
	switch {
	case !ok:
		return NotKnown
	case answer.Earlier:
		return Refused
	case HasStatus(err, http.StatusConflict) && alreadyThere.says(answer.Message):
		return AlreadyThere
	case answer.Status == http.StatusConflict, answer.Status == http.StatusRequestTimeout: // The write may be under way.
		return NotKnown
	case answer.Status/100 == 3, answer.Status/100 == 4:
		return Refused
	}
	return NotKnown
}
