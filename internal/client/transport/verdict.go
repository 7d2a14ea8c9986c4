package transport

import (
	"bytes"
	"cmp"
	"net/http"
	"slices"
	"strconv"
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

// FailureIn reports whether a JSON object in a read's answer tells of a failure, and in which words. They are not redacted.
// The chain asks it of every answer; a caller needs it only for an object that is nested in one.
func FailureIn(object []byte) (words string, failed bool) { return failureIn(object, false) }

// failureIn is FailureIn for an object whose status, if it is shaped, may be its own data.
func failureIn(body []byte, shaped bool) (words string, failed bool) {
	var v verdict
	body = bytes.TrimSpace(body)
	if !bytes.HasPrefix(body, []byte("{")) || wire.Unmarshal(body, &v) != nil {
		return "", false // Its shape is for the endpoint to check.
	}
	complaints := []wire.Text{
		v.Error, v.Errors, v.ErrorCode, v.ErrorMessage, v.ErrorDescription, v.Exception, v.Failed, v.Rejected, v.TimedOut,
	}
	statuses := []wire.Text{v.Status, v.StatusCode, v.Code, v.HTTPCode, v.Result}
	return cmp.Or(v.words(), v.Status.Value), slices.ContainsFunc(complaints, saysSomething) || saysNo(v.OK) || saysNo(v.Success) ||
		v.MessageDescription.Valid && !v.Success.Valid || castsDoubt(v.Message) ||
		slices.ContainsFunc(statuses, isErrorStatus) || !shaped && slices.ContainsFunc(statuses, castsDoubt)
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

// castsDoubt holds for any remark that does not plainly say that all is well: beside it, a list may be short.
// An object or a list is a record's own data: a URL's report is under "result".
func castsDoubt(remark wire.Text) bool {
	text := remark.Value
	_, notNumber := strconv.Atoi(text)
	return text != "" && notNumber != nil && !isJSONContainer(text) && !served.says(strings.TrimPrefix(text, "0 "))
}

func isErrorStatus(field wire.Text) bool {
	status, err := strconv.Atoi(field.Value)
	return err == nil && status >= http.StatusBadRequest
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
