package sandbox

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"net/http"
)

const jsonType = "application/json; charset=utf-8"

type response struct {
	status      int
	contentType string
	body        []byte
	header      map[string]string
	// records is what the answer costs in quota.
	records int
	// listed is the number of attachments in the answer.
	listed int
	// bodyOptional marks an answer whose body Quirks.EmptyBodies removes.
	bodyOptional bool
}

// rows is the wrapper that most lists come in.
type rows[T any] struct {
	Rows []T `json:"rows"`
}

func jsonResponse[T any](status int, value T) response {
	body, err := json.Marshal(value)
	if err != nil {
		return empty(http.StatusInternalServerError)
	}
	return response{status: status, contentType: jsonType, body: body}
}

func ok[T any](value T) response { return jsonResponse(http.StatusOK, value) }

func document(contentType string, body []byte) response {
	return response{status: http.StatusOK, contentType: contentType, body: body}
}

func xmlResponse[T any](contentType string, root xml.Name, value T) response {
	body := bytes.NewBufferString(xml.Header)
	if err := xml.NewEncoder(body).EncodeElement(value, xml.StartElement{Name: root}); err != nil {
		return empty(http.StatusInternalServerError)
	}
	return document(contentType, body.Bytes())
}

func empty(status int) response { return response{status: status} }

func noData() response { return empty(http.StatusNotFound) }

func failure(status int, message string) response {
	return jsonResponse(status, map[string]string{"error": message}).optional()
}

func badRequest(message string) response { return failure(http.StatusBadRequest, message) }

func unknownRoute() response {
	const page = "<!DOCTYPE html>\n<html><head><title>Not Found</title></head><body><h1>No such page</h1></body></html>\n"
	return response{status: http.StatusNotFound, contentType: "text/html; charset=utf-8", body: []byte(page)}
}

func (r response) costing(records int) response {
	r.records = records
	return r
}

func (r response) listing(attachments int) response {
	r.listed = attachments
	return r
}

func (r response) optional() response {
	r.bodyOptional = true
	return r
}

// mapped converts each item, and never returns nil, so that no items encode as [].
func mapped[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// filtered returns the items to keep, and never nil.
func filtered[T any](items []T, keep func(T) bool) []T {
	kept := []T{}
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
