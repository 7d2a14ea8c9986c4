package client_test

import (
	"net/http"
	"testing"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func TestASearchReadsNoPageTooMany(t *testing.T) {
	t.Parallel()
	for limit, pages := range map[int]int{1: 1, 200: 1, 201: 2, sandbox.WidgetFlaws: 3, 1000: 3} {
		s := startSandbox(t, sandbox.Quirks{})
		got, err := clientOf(t, s, 0).FindVulnerabilities(t.Context(), client.VulnerabilityQuery{Text: "widget", Limit: limit})
		if err != nil || len(got.Items) != min(limit, sandbox.WidgetFlaws) || got.Truncated != (limit < sandbox.WidgetFlaws) {
			t.Errorf("limit %d: %d rows, truncated %t, %v", limit, len(got.Items), got.Truncated, err)
		}
		if len(s.Requests()) != pages {
			t.Errorf("limit %d: %d requests, want %d", limit, len(s.Requests()), pages)
		}
	}
}

func TestASearchThatCannotFitStopsAfterOnePage(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, sandbox.Quirks{})
	_, err := clientOf(t, s, 420).FindVulnerabilities(t.Context(), client.VulnerabilityQuery{Text: "widget", Limit: 1000})
	if expectFailure(t, err, "max_records"); s.RecordsServed() != 200 {
		t.Errorf("%d records were served", s.RecordsServed())
	}
}

func TestTheSecondPageOfASearch(t *testing.T) {
	t.Parallel()
	first := sandbox.Fault{Body: `{"total_rows": 3, "bookmark": "b", "rows": [{"pamid": "1"}]}`}
	search := func(second sandbox.Fault) (client.Rows[client.Signature], error) {
		s := startSandbox(t, sandbox.Quirks{})
		answerInTurn(s, "/signatures", first, second)
		return clientOf(t, s, 0).FindSignatures(t.Context(), client.SignatureQuery{Text: "a", Limit: 10})
	}
	for phrase, second := range map[string]sandbox.Fault{
		"repeated a page":  first,
		"not found":        {Status: http.StatusNotFound},
		"timeout":          {Body: `{"rows": null, "error": "timeout"}`},
		"lacks the fields": {Body: `{}`},
		"no bookmark":      {Body: `{"total_rows": 3, "rows": [{"pamid": "2"}]}`},
	} {
		_, err := search(second)
		expectFailure(t, err, phrase)
	}
}
