package resources

import (
	"context"
	"crypto/x509"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/indicator/keyledger"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/resources/reading"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
	"terraform-provider-threatintel/internal/tfutil/configured"
)

const target = sandbox.PrivateCollection

func startSandbox(t *testing.T, quirks sandbox.Quirks, keysHeld int) *sandbox.Server {
	t.Helper()
	s, err := sandbox.Start(sandbox.Options{Quirks: quirks})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	for _, ip := range sandbox.Addresses("240.0.0.0", keysHeld) {
		s.AddKeys(target, sandbox.Key{Type: "IP", Value: ip})
	}
	return s
}

// startRun is what a resource has at the start of an apply.
func startRun(t *testing.T, s *sandbox.Server) service {
	t.Helper()
	return startLimitedRun(t, s, 0)
}

func startLimitedRun(t *testing.T, s *sandbox.Server, maxRecords int) service {
	t.Helper()
	roots := x509.NewCertPool()
	if pem, err := os.ReadFile(s.CAFile); err != nil || !roots.AppendCertsFromPEM(pem) {
		t.Fatal("no certificate", err)
	}
	c := client.New(client.Config{
		BaseURL: client.Setting{Value: s.BaseURL}, RootCAs: roots, RequestsPerMinute: 3000, MaxConcurrency: 1, RequestTimeout: time.Minute,
		APIKey: client.Setting{Value: sandbox.APIKey}, APIPassword: client.Setting{Value: sandbox.APIPassword}, MaxRecords: maxRecords,
	})
	return service{client: c, run: NewRun(configured.Provider{Client: c})}
}

func sendKeys(t *testing.T, run service, first string, count int) (ledger keyledger.Ledger, diags diag.Diagnostics) {
	t.Helper()
	r := newReports(t)
	diags = r.add(run, addressKeys(first, count))
	return r.memory().ledger, diags
}

func uploadFile(t *testing.T, run service, content string) (attachmentID string) {
	t.Helper()
	var diags diag.Diagnostics
	plan := stixModel{CollectionID: types.StringValue(target)}
	in := &input{Input: &reading.Input{File: &intake.File{}}}
	if (&collectionSTIX{run}).upload(t.Context(), &plan, in, []byte(content), checksumsOf([]byte(content)), &diags); len(diags) > 0 {
		t.Fatal(diags)
	}
	return plan.AttachmentID.ValueString()
}

func TestManyWritesListACollectionAFewTimes(t *testing.T) {
	t.Parallel()
	const keysHeld, writes = 5000, 30
	for name, quirks := range map[string]sandbox.Quirks{
		"uploads first":      {},
		"keys first":         {AttachmentOrder: sandbox.KeysFirst},
		"newest first":       {AttachmentOrder: sandbox.NewestFirst},
		"sorted":             {AttachmentOrder: sandbox.ByName},
		"capped pages":       {MaxPage: 777},
		"uploads unlisted":   {UploadsUnlisted: true},
		"keys never shown":   {Keys: sandbox.KeysShownNever},
		"keys in the record": {KeyPlace: sandbox.KeysInContents},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := startSandbox(t, quirks, keysHeld)
			run := startRun(t, s)
			for i := range 2 * writes { // Each write comes twice, as from two resources.
				if id := uploadFile(t, run, fmt.Sprint("<file>", i/2)); (id == "") != quirks.UploadsUnlisted && name != "sorted" {
					t.Fatalf("upload %d has the attachment id %q", i/2, id)
				}
			}
			for i := range 2 * writes {
				if ledger, diags := sendKeys(t, run, fmt.Sprintf("241.0.%d.0", i/2), 2); len(ledger) != 2 || len(diags) > 0 {
					t.Fatal(len(ledger), diags)
				}
			}
			uploads, keys, listed := len(s.Uploads(target)), len(s.Keys(target))-keysHeld, s.AttachmentsListed()
			if uploads != writes || keys != 2*writes || listed > keysHeld+maxReread+1000 {
				t.Errorf("%d uploads and %d keys were sent, and %d rows listed", uploads, keys, listed)
			}
		})
	}
}

// spoil meets the nth request for a path with this ending, and every later one if lasting is set.
func spoil(s *sandbox.Server, suffix string, nth int, lasting bool, fault sandbox.Fault) {
	s.Inject(func(r sandbox.Request) *sandbox.Fault {
		if strings.HasSuffix(r.Path, suffix) {
			if nth--; nth == 0 || nth < 0 && lasting {
				return &fault
			}
		}
		return nil
	})
}

func TestABatchIsRecordedOnlyOnProof(t *testing.T) {
	t.Parallel()
	for _, fault := range []sandbox.Fault{
		{Body: `{"success": false}`}, {Body: `{"errors": ["busy"]}`}, {Body: `Service Unavailable`},
		{Status: http.StatusConflict, Body: `{"error": "a newer revision exists"}`},
	} {
		s := startSandbox(t, sandbox.Quirks{}, 0)
		spoil(s, "/createreports", 2, true, fault)
		if ledger, diags := sendKeys(t, startRun(t, s), "241.0.0.0", 1500); !diags.HasError() || len(ledger) != keysPerBatch {
			t.Errorf("%s: %d keys recorded, %v", fault.Body, len(ledger), diags)
		}
		s.Inject(nil)
		if _, diags := sendKeys(t, startRun(t, s), "241.0.0.0", 1500); len(diags) > 0 || len(s.Keys(target)) != 1500 {
			t.Errorf("%s: %d keys sent after a second run, %v", fault.Body, len(s.Keys(target)), diags)
		}
	}
}

func TestAListThatIsNullOnceSendsNothing(t *testing.T) {
	t.Parallel()
	for page := range 2 {
		s := startSandbox(t, sandbox.Quirks{MaxPage: 10}, 15)
		spoil(s, "/attachments", 1+page, false, sandbox.Fault{Body: `{"attachments": null}`})
		if _, diags := sendKeys(t, startRun(t, s), "240.0.0.0", 15); !diags.HasError() || len(s.Keys(target)) != 15 {
			t.Errorf("page %d: %d keys, %v", 1+page, len(s.Keys(target)), diags)
		}
	}
}

func TestAFailedListingSendsNothing(t *testing.T) {
	t.Parallel()
	for page, fault := range map[int]sandbox.Fault{
		1: {Body: `{"attachments": null, "error": "timeout"}`},
		2: {Status: http.StatusNotFound},
	} {
		s := startSandbox(t, sandbox.Quirks{MaxPage: 1000}, 1500)
		spoil(s, "/attachments", page, true, fault)
		if _, diags := sendKeys(t, startRun(t, s), "240.0.0.0", 1500); !diags.HasError() || len(s.Keys(target)) != 1500 {
			t.Errorf("page %d: %d keys, %v", page, len(s.Keys(target)), diags)
		}
	}
}

func TestAnInterruptedCreateGivesOneMessage(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, sandbox.Quirks{}, 0)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	s.Inject(func(r sandbox.Request) *sandbox.Fault {
		if r.Method != http.MethodPost {
			return nil
		}
		interrupt()
		return &sandbox.Fault{AfterEffect: true, Delay: time.Minute}
	})
	var diags diag.Diagnostics
	(&collection{startRun(t, s)}).create(ctx, "New", "", &diags)
	if len(diags) != 1 || diags[0].Summary() != "The collection may have been created" || strings.Contains(diags[0].Detail(), "safe") {
		t.Error(diags)
	}
}
