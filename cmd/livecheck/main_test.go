package main

import (
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

var (
	seeded     = []string{"-hash", sandbox.MalwareMD5, "-host", sandbox.BotnetHost, "-cve", sandbox.CVE, "-wait", "3ms"}
	everything = append([]string{
		"-deltas", "malware", "-create", "-full-batch", "-bulletin", sandbox.Bulletin, "-signature", sandbox.SignatureName,
		"-extension", sandbox.ExtensionID, "-taxii2-collection", sandbox.TAXII2Feed, "-ip", sandbox.BotnetIP,
	}, seeded...)
)

// start points every variable that the command reads at a sandbox.
func start(t *testing.T, quirks sandbox.Quirks, scratch, linked string) *sandbox.Server {
	t.Helper()
	server, err := sandbox.Start(sandbox.Options{Quirks: quirks})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	for name, value := range server.Env() {
		t.Setenv(name, value)
	}
	t.Setenv(scratchVariable, scratch)
	t.Setenv(linkedVariable, linked)
	t.Setenv(taxii2ScratchVariable, "")
	return server
}

func runExpecting(t *testing.T, code int, args ...string) string {
	t.Helper()
	var out strings.Builder
	if got := run(t.Context(), args, &out); got != code {
		t.Errorf("exit code %d, want %d\n%s", got, code, &out)
	}
	for _, secret := range []string{sandbox.APIKey, sandbox.APIPassword, sandbox.ClientSecret} {
		if strings.Contains(out.String(), secret) {
			t.Errorf("the report shows a secret\n%s", &out)
		}
	}
	return out.String()
}

func expectChecks(t *testing.T, report string, v verdict, want ...string) {
	t.Helper()
	var got []string
	for _, match := range regexp.MustCompile(`(?m)^`+string(v)+` +([\w-]+):`).FindAllStringSubmatch(report, -1) {
		got = append(got, match[1])
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s: %q, want %q\n%s", v, got, want, report)
	}
}

func writes(server *sandbox.Server) []sandbox.Request {
	return slices.DeleteFunc(server.Requests(), func(r sandbox.Request) bool {
		return r.Method == http.MethodGet || !strings.Contains(r.Path, "/casefiles") && !strings.HasSuffix(r.Path, "/objects/")
	})
}

func TestWithoutScratchItOnlyReads(t *testing.T) {
	server := start(t, sandbox.Quirks{}, "", "")
	report := runExpecting(t, exitAllHeld, append([]string{"-create", "-full-batch"}, seeded...)...)
	if sent := writes(server); len(sent) > 0 {
		t.Errorf("it wrote: %v", sent)
	}
	stated, _ := strconv.Atoi(regexp.MustCompile(`events included: (\d+)`).FindStringSubmatch(report)[1])
	if served := server.RecordsServed(); stated < served || stated > 75 {
		t.Errorf("it states %d records, and %d were served", stated, served)
	}
}

func TestEverythingHoldsOnTheFriendliestService(t *testing.T) {
	server := start(t, sandbox.Quirks{}, sandbox.PrivateCollection, sandbox.SecondPrivateCollection)
	collections := server.CollectionIDs()
	expectChecks(t, runExpecting(t, exitAllHeld, everything...), notChecked, "delta-clearing", "protection-feed", "signature-updates",
		"taxii2-writable", "taxii2-publish", "taxii2-repeated", "taxii2-read-back", "taxii2-version", "taxii2-revoke")

	if len(server.Links(sandbox.PrivateCollection)) > 0 || !slices.Equal(server.CollectionIDs(), collections) {
		t.Error("a link or a collection was left behind")
	}
	harmless := regexp.MustCompile(`^(2001:db8:|https://livecheck\.example\.com/|SHA256:|CVE-)`)
	for _, key := range server.Keys(sandbox.PrivateCollection) {
		if !harmless.MatchString(key.Value) {
			t.Errorf("it wrote %v", key)
		}
	}
}

func TestEachQuirkIsReported(t *testing.T) {
	for want, quirks := range map[string]sandbox.Quirks{
		"keys-shown":               {Keys: sandbox.KeysShownLate, LateReads: 2},
		"keys-shown upload-listed": {Keys: sandbox.KeysShownNever, UploadsUnlisted: true, EmptyBodies: true},
		"keys-spelling upload-keys": {
			Keys: sandbox.KeysShownRespelled, UploadsBecomeReports: true, ChainEnd: sandbox.ChainEndsEmpty,
		},
		"keys-place link-one-way": {KeyPlace: sandbox.KeysInContents, MutualLinks: true, ReportsInRows: true},
		"keys-repeated upload-stix2": {RepeatedKeyRefused: true, STIX2Refused: true,
			KeyPlace: sandbox.KeysInAttachmentsWithFile},
		"url-history report-details taxii2-paging": {URLHistoryAsCategories: true, OlderReportPaths: true, TAXII2: sandbox.TAXII20Vendor},
		"taxii events-total keys-batch create-delete link-repeated": {
			TAXIIPath: "/xfti", SparseEvents: true, MaxBatch: 100, CreateDeleteGone: true, RepeatedLinkRefused: true,
		},
	} {
		t.Run(want, func(t *testing.T) {
			start(t, quirks, sandbox.PrivateCollection, sandbox.SecondPrivateCollection)
			expectChecks(t, runExpecting(t, exitSomeDidNot, everything...), didNotHold, strings.Fields(want)...)
		})
	}
}

func TestOddAnswersAreReportedWithoutSecrets(t *testing.T) {
	server := start(t, sandbox.Quirks{}, "", "")
	faults := map[string]sandbox.Fault{
		"/api/ipr/192.0.2.1":           {Body: `{"ip": "192.0.2.1", "score": 11}`, Header: http.Header{"X-Ratelimit-Limit": {"1"}}},
		"/api/version":                 {Body: `{"build": "` + sandbox.APIPassword + `"}`},
		"/api/all-subscriptions/usage": {Status: http.StatusBadRequest, Body: `{"error": "` + sandbox.APIKey + `"}`},
		"/api/reports/threatanalysis":  {Status: http.StatusPaymentRequired},
	}
	server.Inject(func(r sandbox.Request) *sandbox.Fault {
		if fault, ok := faults[r.Path]; ok {
			return &fault
		}
		return nil
	})
	expectChecks(t, runExpecting(t, exitSomeDidNot, seeded...), didNotHold, "ip-report", "rate-headers", "usage")
}

func TestItStopsBeforeHarm(t *testing.T) {
	for want, variables := range map[string]map[string]string{
		"must be writable and not public": {scratchVariable: sandbox.PublicCollection},
		"must be writable":                {scratchVariable: sandbox.PrivateCollection, linkedVariable: sandbox.ReadOnlyCollection},
		"needs another collection":        {linkedVariable: sandbox.PrivateCollection},
		"answered 40":                     {"THREATINTEL_API_PASSWORD": "mistyped"},
		"set THREATINTEL_BASE_URL":        {"THREATINTEL_BASE_URL": "", "THREATINTEL_IDP_URL": ""},
	} {
		t.Run(want, func(t *testing.T) {
			server := start(t, sandbox.Quirks{}, "", "")
			for name, value := range variables {
				t.Setenv(name, value)
			}
			if report := runExpecting(t, exitIncomplete); !strings.Contains(report, want) || len(writes(server)) > 0 ||
				len(server.Requests()) > 3 {
				t.Errorf("after %d requests: %s", len(server.Requests()), report)
			}
		})
	}
}

func TestItKeepsToItsBudgetAndLeavesAnExistingLink(t *testing.T) {
	server := start(t, sandbox.Quirks{}, sandbox.PrivateCollection, sandbox.SecondPrivateCollection)
	server.Link(sandbox.PrivateCollection, sandbox.SecondPrivateCollection)
	if runExpecting(t, exitAllHeld, seeded...); len(server.Links(sandbox.PrivateCollection)) != 1 {
		t.Error("the user's own link was removed")
	}

	t.Setenv(scratchVariable, "")
	t.Setenv(linkedVariable, "")
	server.ResetCounters()
	if runExpecting(t, exitIncomplete, "-max-records", "2"); server.RecordsServed() > 2 {
		t.Errorf("%d records were served", server.RecordsServed())
	}
}

func TestTheGuideExplainsEveryCheck(t *testing.T) {
	guide, err := os.ReadFile("../../templates/guides/assumptions.md.tmpl")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range allChecks() {
		if !strings.Contains(string(guide), "`"+c.name+"`") {
			t.Errorf("the guide lacks %s", c.name)
		}
	}
}
