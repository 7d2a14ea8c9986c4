package client_test

import (
	"encoding/json"
	"testing"

	"terraform-provider-threatintel/internal/client"
)

func TestTextReadsStringsAsJSONDoes(t *testing.T) {
	for _, literal := range []string{`""`, `"plain"`, `"Zürich"`, `"a\"b\\c\/\n\u00e9"`, "\"not UTF-8: \xff\""} {
		var (
			got  client.Text
			want string
		)
		if json.Unmarshal([]byte(literal), &got) != nil || json.Unmarshal([]byte(literal), &want) != nil || got.Value != want || !got.Valid {
			t.Errorf("%s gave %+v, want %q", literal, got, want)
		}
	}
}
