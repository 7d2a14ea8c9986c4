package sandbox_test

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

const (
	private = "/casefiles/" + sandbox.PrivateCollection
	oneKey  = `{"reportkeys":[{"type":"IP","value":"2001:db8::1","wanted":true}]}`
)

func TestRefusals(t *testing.T) {
	f := start(t, sandbox.Quirks{})
	for path, want := range map[string]int{
		"//ipr/192.0.2.10":                      401,
		"/ipr/192.0.2.300":                      400,
		"/ipr/asn/AS64500":                      400,
		"/ipr?category=Anonymization+Services":  400,
		"/ipr?category=Spam&limit=10001":        400,
		"/ipr/deltas?category=Spam&pull_id=1":   410,
		"/malware/0x" + sandbox.MalwareMD5:      400,
		"/casefiles/" + strings.Repeat("0", 32): 404,
	} {
		f.expect(want, "GET", f.BaseURL+path, "")
	}
	if body := f.expect(404, "GET", f.BaseURL+"/ipr/"+sandbox.UnknownIP, ""); body != "" {
		t.Errorf("no data came with the body %q", body)
	}
	mustHold(t, f.expect(404, "GET", f.BaseURL+"/v2/ipr/"+sandbox.CleanIP, ""), "<html>")
	f.expect(401, "GET", f.BaseURL+"/app/", "", "Authorization", "")
	f.expect(403, "GET", f.BaseURL+"/app/", "", "Authorization", "Basic YTpi")
	f.expect(403, "POST", f.BaseURL+"/casefiles/"+sandbox.ReadOnlyCollection+"/createreports", oneKey)

	f.SetQuota(1)
	f.get("/ipr/" + sandbox.CleanIP)
	f.expect(402, "GET", f.BaseURL+"/ipr/"+sandbox.CleanIP, "")
}

func TestEveryAddressNotationFindsTheReport(t *testing.T) {
	f := start(t, sandbox.Quirks{})
	for _, ip := range []string{
		"3221225994", "0xC000020A", "0300.0.02.012", "0xc0.0x0.0x2.0xa", "192.0.522", "::ffff:192.0.2.10",
		"0x00000000000000000000ffffc000020a",
	} {
		mustHold(t, f.get("/ipr/"+ip), `"ip":"192.0.2.10"`)
	}
}

func TestFaultsTakeEffectOnlyWhenToldTo(t *testing.T) {
	for name, c := range map[string]struct {
		fault  sandbox.Fault
		status int
		broken bool
		writes int
	}{
		"status":       {sandbox.Fault{Status: 503}, 503, false, 0},
		"status after": {sandbox.Fault{Status: 503, AfterEffect: true}, 503, false, 1},
		"drop":         {sandbox.Fault{Drop: true}, 0, true, 0},
		"drop after":   {sandbox.Fault{Drop: true, AfterEffect: true}, 0, true, 1},
		"cut":          {sandbox.Fault{CutBody: true}, 200, true, 1},
		"delay":        {sandbox.Fault{Delay: time.Millisecond}, 200, false, 1},
	} {
		f := start(t, sandbox.Quirks{})
		f.Inject(func(sandbox.Request) *sandbox.Fault { return &c.fault })
		status, _, err := f.try("POST", f.BaseURL+private+"/createreports", oneKey)
		if writes := len(f.Keys(sandbox.PrivateCollection)); status != c.status || (err != nil) != c.broken || writes != c.writes {
			t.Errorf("%s: status %d, error %v, %d writes", name, status, err, writes)
		}
		if len(f.Requests()) != 1 || f.Connections() != 1 {
			t.Errorf("%s: %d requests on %d connections", name, len(f.Requests()), f.Connections())
		}
	}
}

func TestStallLastsUntilTheServerCloses(t *testing.T) {
	f := start(t, sandbox.Quirks{})
	f.Inject(func(sandbox.Request) *sandbox.Fault { return &sandbox.Fault{Body: "abcd", Stall: true} })
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, f.BaseURL+"/version", nil)
	response, err := f.client.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	f.Close()
	if body, err := io.ReadAll(response.Body); string(body) != "ab" || err == nil {
		t.Errorf("got %q, %v; want half the body and an error", body, err)
	}
}

func TestWhenKeysShow(t *testing.T) {
	const sent, respelled = `"title":"2001:db8::1"`, `"title":"2001:0db8:0000:0000:0000:0000:0000:0001"`
	for _, c := range []struct {
		quirks sandbox.Quirks
		path   string
		title  string
		want   []int // Times shown in three reads, and in one after Settle.
	}{
		{sandbox.Quirks{}, "/attachments", sent, []int{1, 1, 1, 1}},
		{sandbox.Quirks{Keys: sandbox.KeysShownLate}, "/attachments", sent, []int{0, 0, 0, 1}},
		{sandbox.Quirks{Keys: sandbox.KeysShownLate, LateReads: 2, KeyPlace: sandbox.KeysInContents}, "", sent, []int{0, 0, 1, 1}},
		{sandbox.Quirks{Keys: sandbox.KeysShownNever}, "/attachments", sent, []int{0, 0, 0, 0}},
		{sandbox.Quirks{Keys: sandbox.KeysShownRespelled}, "/attachments", respelled, []int{1, 1, 1, 1}},
	} {
		f := start(t, c.quirks)
		f.expect(200, "POST", f.BaseURL+private+"/createreports", oneKey)
		f.expect(200, "POST", f.BaseURL+private+"/createreports", oneKey)
		var got []int
		for read := range 4 {
			if read == 3 {
				f.Settle()
			}
			got = append(got, strings.Count(f.get(private+c.path), c.title))
		}
		if writes := f.Keys(sandbox.PrivateCollection); !slices.Equal(got, c.want) || len(writes) != 2 {
			t.Errorf("%+v: shown %v, want %v; writes %v", c.quirks, got, c.want, writes)
		}
	}
}

func TestUploadsAndLinks(t *testing.T) {
	f := start(t, sandbox.Quirks{UploadsBecomeReports: true, STIX2Refused: true, MutualLinks: true, RepeatedLinkRefused: true})
	upload := func(want int, content string) {
		body := "--b\r\nContent-Disposition: form-data; name=stix; filename=\"a b.xml\"\r\n\r\n" + content + "\r\n--b--\r\n"
		f.expect(want, "POST", f.BaseURL+private+"/upload", body, "Content-Type", "multipart/form-data; boundary=b")
	}
	upload(400, `{"type":"bundle"}`)
	upload(200, "<a>192.0.2.7</a>")
	list := f.get(private + "/attachments")
	mustHold(t, list, `"aliasFileName":"a b.xml"`, `"report":{"type":"IP","title":"192.0.2.7"}`)
	id := decode[map[string][]struct{ ID string }](t, list)["attachments"][0].ID
	mustHold(t, f.get(private+"/attachments/"+id+"/a%20b.xml"), "<a>192.0.2.7</a>")

	f.expect(200, "PUT", f.BaseURL+private+"/linkedcasefiles", `{"linkTo":"`+sandbox.GreenCollection+`"}`)
	f.expect(409, "PUT", f.BaseURL+private+"/linkedcasefiles", `{"linkTo":"`+sandbox.GreenCollection+`"}`)
	mustHold(t, f.get("/casefiles/"+sandbox.GreenCollection+"/linkedcasefiles"), sandbox.PrivateCollection)
	f.expect(200, "DELETE", f.BaseURL+private, "")
	if links := f.Links(sandbox.GreenCollection); len(links) != 0 {
		t.Errorf("links to a deleted collection remain: %v", links)
	}
}

func TestDeltaChain(t *testing.T) {
	type pull struct {
		Data   []struct{ IP, Score string }
		PullID int64
	}
	f := start(t, sandbox.Quirks{})
	const base = "/ipr/deltas?category=Spam"
	after := func(p pull) string { return fmt.Sprint(base, "&pull_id=", p.PullID) }
	f.SetBase(sandbox.Spam, []sandbox.IPRow{{IP: "192.0.2.1", Score: 9}, {IP: "192.0.2.2", Score: 8.6}})
	first := decode[pull](t, f.get(base))
	f.PublishDelta(sandbox.Spam, []sandbox.IPRow{{IP: "192.0.2.1", Score: 1}})
	second := decode[pull](t, f.get(after(first)))
	last := decode[pull](t, f.get(after(second)))
	merged := decode[pull](t, f.get(base))
	got := fmt.Sprint(second.Data, last.Data, last.PullID == second.PullID, merged.Data, f.RecordsServed())
	if want := "[{192.0.2.1 1}] [] true [{192.0.2.2 8.6} {192.0.2.1 1}] 5"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	f.ExpirePulls(sandbox.Spam)
	f.expect(http.StatusGone, "GET", f.BaseURL+after(last), "")
}

func (f fixture) bearer(id, secret string) string {
	f.t.Helper()
	form := url.Values{"grant_type": {"client_credentials"}, "client_id": {id}, "client_secret": {secret}}
	answer := f.expect(200, "POST", f.IDPURL+"/v1.0/endpoint/default/token", form.Encode(), "Content-Type",
		"application/x-www-form-urlencoded")
	return "Bearer " + decode[struct {
		Token string `json:"access_token"`
	}](f.t, answer).Token
}

func TestEventsPageThroughSharedMilliseconds(t *testing.T) {
	type envelope struct {
		Response map[string]struct {
			Cursor struct{ Time, ID string } `json:"search_after"`
			Events []struct{ ID string }
		}
	}
	f := start(t, sandbox.Quirks{})
	f.SetEvents(sandbox.GenerateEvents(180, time.Now().Add(-time.Minute)))
	events := f.IDPURL + "/v1.0/events?event_type=%22adaptive_risk%22&filter_key=data.risk_level&filter_value=%22HIGH%22,%22LOW%22"
	bearer := f.bearer(sandbox.ClientID, sandbox.ClientSecret)
	seen, cursor := map[string]bool{}, ""
	for _, want := range []int{50, 50, 20, 0} {
		page := decode[envelope](t, f.expect(200, "GET", events+cursor, "", "Authorization", bearer)).Response["events"]
		if len(page.Events) != want {
			t.Fatalf("a page of %d events, want %d", len(page.Events), want)
		}
		for _, event := range page.Events {
			seen[event.ID] = true
		}
		cursor = "&after_time=" + page.Cursor.Time + "&after_id=" + page.Cursor.ID
	}
	if len(seen) != 120 {
		t.Errorf("%d distinct events, want 120", len(seen))
	}
	f.expect(400, "GET", f.IDPURL+"/v1.0/events?event_type=adaptive_risk", "", "Authorization", bearer)
	f.expect(403, "GET", events, "", "Authorization", f.bearer(sandbox.UnentitledClientID, sandbox.UnentitledClientSecret))
	f.ExpireTokens()
	f.expect(401, "GET", events, "", "Authorization", bearer)
}
