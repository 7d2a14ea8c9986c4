package client_test

import (
	"strings"
	"testing"
	"time"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func TestAListThatEndsShortOfItsCountIsAnError(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		pages []string // with N for the count
		read  func(*client.Client) error
	}{
		"a protection feed": {[]string{`{"IndicatorCount": "N", "data": ["a.example"]}`},
			func(c *client.Client) error { _, err := c.ProtectionFeed(t.Context(), "mw", "url"); return err }},
		"a whole list": {[]string{`{"casefiles": [{"caseFileID": "a"}], "total_rows": N}`},
			func(c *client.Client) error { _, err := c.Collections(t.Context(), client.Mine); return err }},
		"a paged list": {[]string{`{"total": N, "attachments": [{"id": "a"}]}`, `{"total": N, "attachments": []}`},
			func(c *client.Client) error { _, err := c.Holdings(t.Context(), "a"); return err }},
		"a search": {[]string{`{"total_rows": N, "bookmark": "b", "rows": [{"pamid": "1"}]}`, `{"bookmark": "b", "rows": []}`},
			func(c *client.Client) error {
				_, err := c.FindSignatures(t.Context(), client.SignatureQuery{Text: "a", Limit: 10})
				return err
			}},
	} {
		t.Run(name, func(t *testing.T) {
			s := startSandbox(t, sandbox.Quirks{})
			readWithCount := func(count string) error {
				var answers []sandbox.Fault
				for _, page := range test.pages {
					answers = append(answers, sandbox.Fault{Body: strings.Replace(page, "N", count, 1)})
				}
				answerInTurn(s, "/", answers...)
				return test.read(clientOf(t, s, 0))
			}
			expectFailure(t, readWithCount("5000"), "counts 5000 items and sent only 1")
			if err := readWithCount("1"); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestAPollThatCountsRecordsAndSendsNoneIsAnError(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, sandbox.Quirks{})
	answerInTurn(s, "/", sandbox.Fault{
		Body: `<Poll_Response xmlns="http://taxii.mitre.org/messages/taxii_xml_binding-1.1"><Record_Count>7</Record_Count></Poll_Response>`,
	})
	_, err := clientOf(t, s, 0).PollTAXII(t.Context(), "/ti", "ti.bots.ipv4", time.Time{}, time.Time{})
	expectFailure(t, err, "counts 7 items and sent only 0")
}
