package main

import (
	"net/http"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// startTAXII2 names a TAXII 2 server with a login of its own, and no account.
func startTAXII2(t *testing.T, collection string, quirks sandbox.SharingQuirks) *sandbox.Server {
	t.Helper()
	server := start(t, sandbox.Quirks{TAXII2Login: sandbox.TAXII2ByToken, Sharing: quirks}, "", "")
	for name := range server.Env() {
		t.Setenv(name, "")
	}
	t.Setenv("THREATINTEL_CA_FILE", server.CAFile)
	t.Setenv("THREATINTEL_TAXII2_URL", server.BaseURL)
	t.Setenv("THREATINTEL_TAXII2_TOKEN", sandbox.TAXII2Token)
	t.Setenv(taxii2ScratchVariable, collection)
	return server
}

var sharingRoot = []string{"-taxii2-root", sandbox.SharingRoot}

func TestATAXII2ServerAloneIsTakenThroughAWholeLife(t *testing.T) {
	for collection, readBack := range map[string]string{sandbox.TAXII2Shared: "taxii2-read-back", sandbox.TAXII2Inbox: ""} {
		server := startTAXII2(t, collection, sandbox.SharingQuirks{})
		expectChecks(t, runExpecting(t, exitAllHeld, sharingRoot...), held,
			strings.Fields("taxii2 taxii2-writable taxii2-publish taxii2-repeated "+readBack+" taxii2-version taxii2-revoke")...)
		if len(server.Published(collection)) != 3 || len(server.LiveValues(collection))+len(server.Breaches(collection)) > 0 {
			t.Errorf("it left %q live, and broke %q", server.LiveValues(collection), server.Breaches(collection))
		}
	}
}

func TestATAXII2ServerThatFailsIsReported(t *testing.T) {
	startTAXII2(t, sandbox.TAXII2Archive, sandbox.SharingQuirks{})
	expectChecks(t, runExpecting(t, exitSomeDidNot, sharingRoot...), didNotHold, "taxii2-writable")

	startTAXII2(t, sandbox.TAXII2Inbox, sandbox.SharingQuirks{Rejects: "livecheck.example.com"})
	expectChecks(t, runExpecting(t, exitSomeDidNot, sharingRoot...), didNotHold,
		"taxii2-publish", "taxii2-repeated", "taxii2-version", "taxii2-revoke")

	startTAXII2(t, sandbox.TAXII2Shared, sandbox.SharingQuirks{}).Inject(func(r sandbox.Request) *sandbox.Fault {
		if r.Method == http.MethodPost && strings.Contains(string(r.Body), `"revoked"`) { // counted, and thrown away
			return &sandbox.Fault{Body: `{"status": "complete", "total_count": 5, "success_count": 5}`}
		}
		return nil
	})
	expectChecks(t, runExpecting(t, exitSomeDidNot, sharingRoot...), didNotHold, "taxii2-revoke")
}
