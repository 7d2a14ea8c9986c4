package faulttest

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// smallPages splits every list, so that there are later pages to spoil.
var smallPages = sandbox.Quirks{MaxPage: 4, TAXIIPartSize: 1}

var errorsInA200 = []string{
	`{"error": "timeout"}`,
	`{"success": false}`,
	`{"errors": ["try later"]}`,
	`{"message": "Internal Server Error"}`,
	`{"rows": null, "attachments": null, "casefiles": null, "linkedcasefiles": null, "data": null, "error": "timeout"}`,
	`{"rows": [], "attachments": [], "casefiles": [], "data": [], "pullID": 1, "response": {}, "error": "timeout"}`,
	`{"rows": [], "attachments": [], "casefiles": [], "linkedcasefiles": [], "response": {}, "message": "The query timed out"}`,
	`{"rows": [], "attachments": [], "casefiles": [], "linkedcasefiles": [], "response": {}, "status": "warming up"}`,
	`Service Unavailable`,
	`<html><body>Sign in</body></html>`,
}

// nothingWritten are answers to a write that hold no word of failure, or hold one of success.
var nothingWritten = []sandbox.Fault{
	{Body: `{"status": "No reports were created"}`},
	{Body: `{"status": "0 reports created"}`},
	{Body: `{"status": "The reports have not been added"}`},
	{Body: `{"status": "No indicators were imported"}`},
	{Body: `{"created": 0}`},
	{Body: `{"result": {"error": "timeout"}}`},
	{Status: http.StatusConflict, Body: `{"error": "Report already in progress"}`},
}

// dryList is an empty page of any list, which counts more than it has given.
const dryList = `{"rows": [], "attachments": [], "casefiles": [], "total_rows": 5000, "data": [], "IndicatorCount": "5000",
	"response": {"events": {"search_after": {"total_events": 5000}}}}`

var serverFaults = []int{http.StatusBadGateway, http.StatusInternalServerError, http.StatusServiceUnavailable}

// trial is one bad answer to one request of a clean run.
type trial struct {
	request sandbox.Request
	fault   sandbox.Fault
}

func (tr trial) String() string {
	f := tr.fault
	return fmt.Sprintf("request %d (%s %s?%s) answered with status=%d body=%q cut=%t dropped=%t after its effect=%t",
		tr.request.Index, tr.request.Method, tr.request.Path, tr.request.Query.Encode(), f.Status, f.Body, f.CutBody, f.Drop, f.AfterEffect)
}

// trialsFor pairs each request with each kind of bad answer. The seed picks the wording of an error in a 200.
func trialsFor(requests []sandbox.Request) (trials []trial) {
	random := rand.New(rand.NewPCG(11, uint64(len(requests)))) //nolint:gosec // Seeded, so that a failure repeats.
	for _, request := range requests {
		serverFault := serverFaults[request.Index%len(serverFaults)]
		faults := []sandbox.Fault{{Status: http.StatusNotFound}, {CutBody: true}, {Drop: true}, {Status: serverFault}}
		wordings := 3
		if isWrite(request) {
			wordings = len(errorsInA200)
			faults = append(faults, sandbox.Fault{Drop: true, AfterEffect: true}, sandbox.Fault{Body: errorsInA200[0], AfterEffect: true},
				sandbox.Fault{Status: serverFault, AfterEffect: true}, sandbox.Fault{Body: `{"status": "Gespeichert"}`, AfterEffect: true})
			faults = append(faults, nothingWritten...)
		}
		query := request.Query
		if query.Has("skip") || query.Has("size") || query.Has("bookmark") || strings.Contains(request.Path, "/xfti/") {
			faults = append(faults, sandbox.Fault{Body: dryList})
		}
		// An empty 200 is how the service confirms a write, so there it comes only after the effect.
		faults = append(faults, sandbox.Fault{Status: http.StatusOK, AfterEffect: isWrite(request)})
		for _, i := range random.Perm(len(errorsInA200))[:wordings] {
			faults = append(faults, sandbox.Fault{Body: errorsInA200[i]})
		}
		for _, fault := range faults {
			if !testing.Short() || random.IntN(8) == 0 {
				trials = append(trials, trial{request, fault})
			}
		}
	}
	return trials
}

func isWrite(r sandbox.Request) bool {
	return r.Method != http.MethodGet && (strings.Contains(r.Path, "/casefiles") || strings.Contains(r.Path, sandbox.SharingRoot))
}

// inject spoils the answer once. Requests may come in parallel, so it counts only those for the same path.
func (tr trial) inject(service *sandbox.Server, clean []sandbox.Request) (met func() bool) {
	same := func(r sandbox.Request) bool { return r.Method == tr.request.Method && r.Path == tr.request.Path }
	before := 0
	for _, r := range clean[:tr.request.Index] {
		if same(r) {
			before++
		}
	}
	spoiled := make(chan struct{}, 1)
	service.Inject(func(r sandbox.Request) *sandbox.Fault {
		if !same(r) {
			return nil
		}
		if before--; before != -1 {
			return nil
		}
		spoiled <- struct{}{}
		return &tr.fault
	})
	return func() bool { return len(spoiled) > 0 }
}

// meansNoData holds for a 404 that no client could tell from the truth: the first answer about something.
// Under /casefiles the provider asks again, since a wrong "no" would lead to a write.
func (tr trial) meansNoData(clean []sandbox.Request) bool {
	for _, earlier := range clean[:tr.request.Index] {
		if earlier.Path == tr.request.Path {
			return false
		}
	}
	return tr.fault.Status == http.StatusNotFound && !strings.Contains(tr.request.Path, "/casefiles")
}
