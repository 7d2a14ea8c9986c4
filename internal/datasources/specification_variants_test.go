package datasources_test

import (
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func TestAccOtherAnswersThatTheSpecificationAllows(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	answers{
		"/api/ipr/asn/ASN64500":           {Body: `{"networks": []}`},
		"/api/casefiles/private/fulltext": {Body: `{"casefiles": [{"caseFileID": "ours", "title": "Group notes"}]}`},
		"/api/casefiles/public/fulltext":  {Body: `{"casefiles": [{"caseFileID": "theirs", "title": "Group notes"}]}`},
		"/api/casefiles/ours":             {Body: `{"caseFileID": "ours", "title": "Group notes"}`},
		// A service that does not page gives these events again for any cursor.
		"/idp/v1.0/events": {Body: `{"response": {"events": {"search_after": {"total_events": 2},
			"events": [{"id": "a", "time": 2}, {"id": "b", "time": 1}]}}}`},
	}.serve(s)
	expectResults(t, s.Config(`
		data "threatintel_adaptive_risk_events" "unpaged" {}
		data "threatintel_asn_networks" "empty" { asn = "64500" }
		data "threatintel_collection" "group_before_public" { title = "Group notes" }`), results{
		"adaptive_risk_events.unpaged":   {"total": `2`, "truncated": `false`},
		"asn_networks.empty":             {"found": `false`, "networks": `[]`},
		"collection.group_before_public": {"id": `"ours"`},
	})
}
