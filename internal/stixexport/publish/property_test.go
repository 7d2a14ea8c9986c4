package publish

import (
	"flag"
	"net/http"
	"testing"
	"time"

	"pgregory.net/rapid"

	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// Whatever the files, the server and the clock do, no rule is broken on the way, and one good run mends everything.
func TestAnyHistoryEndsEqualToTheFiles(t *testing.T) {
	faults := []*sandbox.Fault{
		nil, {Drop: true}, {Drop: true, AfterEffect: true}, {Status: http.StatusInternalServerError, AfterEffect: true},
		{Status: http.StatusForbidden}, {Body: `{"status": "complete", "failure_count": 1}`, AfterEffect: true},
	}
	values := addresses(5)
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		must(t, flag.Set("rapid.seed", "21"))
	}
	rapid.Check(t, func(t *rapid.T) {
		m := newTeam(t, rapid.SampledFrom(bothKinds).Draw(t, "collection"), sandbox.SharingQuirks{})
		var files []Content
		for range rapid.IntRange(1, 6).Draw(t, "runs") {
			files = nil
			for _, value := range values {
				if level := rapid.SampledFrom([]tlp.Level{-1, tlp.Unmarked, tlp.Green}).Draw(t, "marking"); level >= 0 {
					value.TLP = level
					files = append(files, value)
				}
			}
			m.now = m.now.Add(time.Duration(rapid.IntRange(-1, 1).Draw(t, "minutes")) * time.Minute)
			m.behave(sandbox.SharingQuirks{
				MaxContentLength:  1500,
				Rejects:           rapid.SampledFrom([]string{"", values[2].Value}).Draw(t, "rejects"),
				Rejection:         sandbox.Rejection(rapid.IntRange(0, 2).Draw(t, "rejection")),
				FailsAfterStoring: rapid.IntRange(0, 5).Draw(t, "500") == 5,
			})
			m.spoilPosts(rapid.IntRange(1, 3).Draw(t, "from"), rapid.SampledFrom(faults).Draw(t, "fault"))
			before := m.ledger
			_, _ = m.run(wanting(files...))
			if m.collection == sandbox.TAXII2Shared {
				m.ledger = rapid.SampledFrom([]string{m.ledger, m.ledger, before, NewLedger().String()}).Draw(t, "ledger")
			}
		}
		m.behave(sandbox.SharingQuirks{})
		m.Inject(nil)
		m.publish(wanting(files...))
		for _, o := range m.Published(m.collection) {
			for _, file := range files {
				if !o.Revoked && o.Name == file.Value && (len(o.Markings) > 0) != file.TLP.Restricted() {
					t.Fatalf("the server serves %s, and the file marks it %q", o.JSON, file.TLP)
				}
			}
		}
	})
}
