package sandbox

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"
)

func accepted() response { return ok(map[string]string{"status": "ok"}).optional() }

func createReports(c call, f *casefile) response {
	body, valid := jsonBody[struct {
		Keys []struct {
			Type   string `json:"type"`
			Value  string `json:"value"`
			Wanted bool   `json:"wanted"`
		} `json:"reportkeys"`
	}](c)
	if !valid || len(body.Keys) == 0 {
		return badRequest("The body must be JSON with at least one entry in reportkeys.")
	}
	if c.quirks.MaxBatch > 0 && len(body.Keys) > c.quirks.MaxBatch {
		return failure(http.StatusRequestEntityTooLarge, "Too many report keys.")
	}
	keys := make([]Key, len(body.Keys))
	for i, entry := range body.Keys {
		if keys[i] = (Key{entry.Type, entry.Value}); !entry.Wanted || !keys[i].valid() {
			return badRequest(fmt.Sprintf("Report key %d is not valid.", i))
		}
	}
	if c.quirks.RepeatedKeyRefused && slices.ContainsFunc(keys, func(k Key) bool { return f.keys.held[k] > 0 }) {
		return failure(http.StatusConflict, "The collection already holds one of these reports.")
	}
	f.keys.write(keys, c.quirks.Keys == KeysShownLate)
	return accepted()
}

func upload(c call, f *casefile) response {
	sent, found := c.filePart("stix")
	if !found || len(sent.Content) == 0 {
		return badRequest("A file part named stix is required.")
	}
	if first := bytes.IndexAny(sent.Content, "<{"); c.quirks.STIX2Refused && first >= 0 && sent.Content[first] == '{' {
		return badRequest("The file is not STIX XML.")
	}
	f.attach(sent, time.Now(), !c.quirks.UploadsUnlisted)
	if c.quirks.UploadsBecomeReports {
		f.keys.hold(keysIn(sent.Content), c.quirks.Keys == KeysShownLate)
	}
	if c.quirks.StatusEchoesUpload {
		return ok(map[string]string{"status": fmt.Sprint("Imported ", keysIn(sent.Content))})
	}
	return accepted()
}

func (c call) filePart(name string) (Upload, bool) {
	parts, err := (&http.Request{Header: c.Header, Body: io.NopCloser(bytes.NewReader(c.Body))}).MultipartReader()
	if err != nil {
		return Upload{}, false
	}
	for {
		part, err := parts.NextPart()
		if err != nil {
			return Upload{}, false
		}
		if part.FormName() == name && part.FileName() != "" {
			content, err := io.ReadAll(part)
			return Upload{part.FileName(), content}, err == nil
		}
	}
}
