package transport

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/client/wire"
)

// verdict is the top-level fields in which a service, or a gateway before it, says how a request went.
type verdict struct {
	// Any content in these is a failure.
	Error, Errors, ErrorCode, ErrorMessage, Exception, Failed, Rejected wire.Text
	ErrorDescription                                                    wire.Text `json:"error_description"`
	TimedOut                                                            wire.Text `json:"timed_out"`

	// These say yes or no.
	OK, Success wire.Text

	// These may tell of either outcome, in words or with an HTTP status.
	Status, StatusCode, Code, HTTPCode, Result, Message wire.Text

	// The identity service's shape of error.
	MessageID, MessageDescription wire.Text
}

// FailureIn reports whether a JSON object tells of a failure, and in which words. They are not redacted.
// The chain asks it of every answer; a caller needs it only for an object that is nested in one.
func FailureIn(object []byte) (words string, failed bool) { return failureIn(object, false) }

// failureIn reports whether the body of a 2xx answer tells of a failure, and in which words.
//
// The shape of a read's answer is for its endpoint to check. A write's answer has no shape that is known,
// so it must be empty, or be data with no failure in it, or speak of success.
func failureIn(body []byte, write bool) (words string, failed bool) {
	var v verdict
	body = bytes.TrimSpace(body)
	if bytes.HasPrefix(body, []byte("{")) && wire.Unmarshal(body, &v) == nil {
		return cmp.Or(v.words(), v.Status.Value), v.failed() || write && v.onlyAMessage() && !speaksOfSuccess(v.Message.Value)
	}
	if !write || len(body) == 0 || string(body) == "null" {
		return "", false
	}
	var items []verdict // one for each key
	if wire.Unmarshal(body, &items) != nil {
		return string(body), isJSONContainer(string(body)) || !speaksOfSuccess(string(body))
	}
	if i := slices.IndexFunc(items, verdict.failed); i >= 0 {
		return items[i].words(), true
	}
	return "", false
}

func (v verdict) failed() bool {
	complaints := []wire.Text{
		v.Error, v.Errors, v.ErrorCode, v.ErrorMessage, v.ErrorDescription, v.Exception, v.Failed, v.Rejected, v.TimedOut,
	}
	outcomes := []wire.Text{v.Status, v.StatusCode, v.Code, v.HTTPCode, v.Result, v.Message}
	return slices.ContainsFunc(complaints, saysSomething) || saysNo(v.OK) || saysNo(v.Success) ||
		slices.ContainsFunc(outcomes, isBadOutcome) || v.MessageDescription.Valid && !v.Success.Valid
}

// onlyAMessage is one of the API's two shapes of error.
func (v verdict) onlyAMessage() bool {
	return v.Message.Value != "" && !v.Status.Valid && !v.OK.Valid && !v.Success.Valid
}

func (v verdict) words() string {
	var parts []string
	code := cmp.Or(v.Error, v.Errors, v.ErrorCode, v.Exception, v.MessageID)
	text := cmp.Or(v.ErrorDescription, v.ErrorMessage, v.Message, v.MessageDescription)
	for _, part := range []wire.Text{code, text} {
		if saysSomething(part) {
			parts = append(parts, part.Value)
		}
	}
	return strings.Join(parts, ": ")
}

func saysNo(field wire.Text) bool {
	return strings.EqualFold(field.Value, "false") || field.Value == "0"
}

func saysSomething(field wire.Text) bool {
	return !slices.Contains([]string{"", "false", "0", "none"}, strings.Trim(field.Value, "[]{} \t\r\n"))
}

// isBadOutcome passes over an object or a list, which is a record's own data: a URL's report is under "result".
func isBadOutcome(field wire.Text) bool {
	text := field.Value
	return text != "" && !isJSONContainer(text) && (strings.EqualFold(text, "false") || speaksOfFailure(text))
}

func isJSONContainer(text string) bool {
	return strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
}

// MessageIn finds the service's own words in any of the shapes of error that it is known to use. They are not redacted.
func MessageIn(body []byte) string {
	var v verdict
	if wire.Unmarshal(body, &v) != nil {
		return ""
	}
	return v.words()
}

// titleIn reads an error in the shape of TAXII 2. Records have titles too, so it is only for an answer outside 2xx.
func titleIn(body []byte) string {
	var problem struct{ Title, Description wire.Text }
	if wire.Unmarshal(body, &problem) != nil {
		return ""
	}
	return strings.Trim(problem.Title.Value+": "+problem.Description.Value, ": ")
}
