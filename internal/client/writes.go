package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"mime/multipart"
	"net/http"
	"strings"

	"terraform-provider-threatintel/internal/client/wire"
	"terraform-provider-threatintel/internal/indicator"
)

// write sends a write, and forgets the reads that it outdates even if it fails: it may have taken effect.
func (c *Client) write(ctx context.Context, r request, alsoOutdated ...scope) ([]byte, error) {
	defer c.memo.Forget(append(alsoOutdated, r.scope(), collectionLists)...)
	r.Write, r.AskTwice = true, false
	return c.send(ctx, r.limitedTo(maxRecordSize))
}

func writeJSON[T any](ctx context.Context, c *Client, method string, r request, payload T, outdated ...scope) ([]byte, error) {
	body, err := json.Marshal(payload)
	if err != nil {
		return nil, err
	}
	return c.write(ctx, r.sending(method, "application/json", body), outdated...)
}

// AddReportKeys sends one batch of keys. They cannot be removed again.
func (c *Client) AddReportKeys(ctx context.Context, id string, keys []indicator.Key) error {
	type reportKey struct {
		Type   indicator.Type `json:"type"`
		Value  string         `json:"value"`
		Wanted bool           `json:"wanted"`
	}
	var batch struct {
		ReportKeys []reportKey `json:"reportkeys"`
	}
	for _, key := range keys {
		batch.ReportKeys = append(batch.ReportKeys, reportKey{Type: key.Type, Value: key.Value, Wanted: true})
	}
	r := casefile(id, "createreports")
	r.Items = len(keys)
	_, err := writeJSON(ctx, c, http.MethodPost, r, batch)
	return err
}

// UploadSTIX sends a file byte for byte, and returns the service's status text. It cannot be removed again.
func (c *Client) UploadSTIX(ctx context.Context, id, filename string, content []byte) (wire.Text, error) {
	var form bytes.Buffer
	form.Grow(len(content) + 1024)
	writer := multipart.NewWriter(&form)
	part, err := writer.CreateFormFile("stix", filename)
	if err != nil {
		return wire.Text{}, err
	}
	_, err = part.Write(content)
	if err = errors.Join(err, writer.Close()); err != nil {
		return wire.Text{}, err
	}

	body, err := c.write(ctx, casefile(id, "upload").sending(http.MethodPost, writer.FormDataContentType(), form.Bytes()))
	var answer struct{ Status wire.Text }
	if json.Unmarshal(body, &answer) != nil {
		return wire.Text{}, err // The body may be empty.
	}
	answer.Status.Value = c.Redact(answer.Status.Value)
	return answer.Status, err
}

// CreateCollection makes a collection and returns its id.
func (c *Client) CreateCollection(ctx context.Context, title, wiki string) (string, error) {
	type contents struct {
		Wiki    string   `json:"wiki"`
		Reports []string `json:"reports"`
	}
	payload := struct {
		Title    string   `json:"title"`
		Contents contents `json:"contents"`
	}{title, contents{Wiki: wiki, Reports: []string{}}}

	r := request{service: ThreatAPI, method: http.MethodPost, path: []string{"casefiles"}}
	r.Shaped = true
	body, err := writeJSON(ctx, c, http.MethodPost, r, payload)
	if err != nil {
		return "", err
	}
	var answer struct{ CaseFileID string }
	if json.Unmarshal(body, &answer) != nil || strings.TrimSpace(answer.CaseFileID) == "" {
		return "", r.unusable("the answer has no id for the new collection")
	}
	return answer.CaseFileID, nil
}

// DeleteCollection deletes a collection with all that it holds.
func (c *Client) DeleteCollection(ctx context.Context, id string) error {
	r := casefile(id)
	r.method = http.MethodDelete
	_, err := c.write(ctx, r, existenceScope(id))
	return err
}
