package datasources_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

var newYear = time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)

func TestAccFeedResults(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	s.SetFeed(sandbox.Anonymisation, []sandbox.IPRow{
		{IP: "192.0.2.1", Score: 1, Created: newYear.Add(-time.Hour)},
		{IP: "2001:db8::1", Score: 5.7, Created: newYear.Add(time.Hour)},
		{IP: "192.0.2.3", Score: 10, Created: newYear.Add(2 * time.Hour)},
		{IP: "192.0.2.4", Score: 10, Created: newYear.Add(4 * time.Hour)},
	})
	s.SetEarlyWarnings([]sandbox.EarlyWarning{
		{Host: "b.example", Updated: newYear}, {Host: "a.example", Updated: newYear.Add(-time.Hour)}, {
			Host: "b.example", Updated: newYear.Add(-2 * time.Hour),
		},
	})
	s.SetPremiumReports("industry", []sandbox.PremiumReport{{Name: "Banks", Created: newYear}})
	expectResults(t, s.Config(`
		data "threatintel_ip_categories" "x" {}
		data "threatintel_ip_feed" "window" {
		  category   = "anonymization services"
		  from       = "2024-01-01"
		  to         = "2024-01-01T05:00:00+02:00"
		  descending = false
		}
		data "threatintel_ip_feed" "newest" {
		  category = "Anonymisation Services"
		  limit    = 1
		}
		data "threatintel_early_warnings" "x" { limit = 3 }
		data "threatintel_reports" "x" { type = "Industry" }
		data "threatintel_protection_feed" "ipv6" {
		  feed = "C2Server"
		  type = "IPv6"
		}
		data "threatintel_protection_feed" "top" {
		  feed = "topact"
		  type = "url"
		}`), results{
		"ip_categories.x": {"categories.#": `8`, "categories.2": `{"name":"Bots","description":"Machines that a botnet controls."}`},
		"ip_feed.window": {"category": `"anonymization services"`, "truncated": `false`, "rows": `[
			{"ip":"2001:db8::1","score":5.7,"created":"2024-01-01T01:00:00Z"},
			{"ip":"192.0.2.3","score":10,"created":"2024-01-01T02:00:00Z"}]`},
		"ip_feed.newest": {"rows.#": `1`, "rows.0.ip": `"192.0.2.4"`, "truncated": `true`},
		"early_warnings.x": {
			"hosts": `["a.example","b.example"]`, "truncated": `false`,
			"rows.0": `{"host":"b.example","type":"SUSPICIOUS","update":"2024-01-01T00:00:00Z"}`,
		},
		"reports.x": {
			"reports.0.name": `"Banks"`, "reports.0.o_type": `"report"`, "reports.0.published": `"2024-01-01T00:00:00Z"`,
			"reports.0.short_description": `null`,
		},
		"protection_feed.ipv6": {
			"values": `["2001:db8:bad::10","2001:db8:bad::11","2001:db8:bad::12"]`, "indicator_count": `3`, "version": `"0000000042"`,
			"feed_type": `"ipv6"`,
		},
		"protection_feed.top": {"values.2": `"https://topact.example.org/Login"`},
	})
}

func TestAccGrowingFeedIsReadOnceInBothOrders(t *testing.T) {
	t.Parallel()
	for _, descending := range []bool{true, false} {
		s := acctest.Start(t, sandbox.Options{})
		rows := sandbox.GenerateIPRows("198.18.0.0", 10050)
		for i := range rows {
			rows[i].Created = newYear.Add(time.Duration(i/7) * time.Second)
		}
		s.SetFeed(sandbox.Spam, rows)
		s.Inject(func(r sandbox.Request) *sandbox.Fault {
			s.AddFeedRows(sandbox.Spam, []sandbox.IPRow{{IP: fmt.Sprint("240.0.0.", r.Index), Created: time.Now().Add(time.Millisecond)}})
			return nil
		})
		w := s.Workspace(fmt.Sprintf(`
			data "threatintel_ip_feed" "x" {
			  category   = "Spam"
			  to         = "2999-01-01"
			  descending = %t
			  limit      = 20000
			  lifecycle {
			    postcondition {
			      condition     = length(self.rows) == 10050 && length({ for row in self.rows : row.ip => 0 }) == 10050 && !self.truncated
			      error_message = "Rows were dropped or repeated."
			    }
			  }
			}`, descending))
		w.Run("plan", "-json").Succeeds().NoWarnings()
		if got := len(s.Requests()); got != 3 {
			t.Errorf("%d requests, want two pages and an empty one", got)
		}
	}
}

func TestAccLongListsAndTheDefaultLimit(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{Quirks: sandbox.Quirks{ReportsInRows: true}})
	s.SetEarlyWarnings(sandbox.GenerateEarlyWarnings(450, newYear))
	s.SetPremiumReports("malware", sandbox.GeneratePremiumReports(450, newYear))
	s.SetFeed(sandbox.Bots, sandbox.GenerateIPRows("198.18.0.0", 201))
	w := s.Workspace(`
		data "threatintel_early_warnings" "x" { limit = 449 }
		data "threatintel_reports" "all" { type = "malware" }
		data "threatintel_reports" "recent" {
		  type = "malware"
		  from = "2023-12-31T21:30:00Z"
		}
		output "warnings" { value = [length(data.threatintel_early_warnings.x.hosts), data.threatintel_early_warnings.x.truncated] }
		output "reports" { value = [length(data.threatintel_reports.all.reports), length(data.threatintel_reports.recent.reports)] }`)
	w.Apply().Succeeds().NoWarnings()
	w.ExpectOutputs(map[string]string{"warnings": `[449,true]`, "reports": `[450,3]`})

	w.Write("main.tf", `
		data "threatintel_early_warnings" "x" {}
		data "threatintel_ip_feed" "x" { category = "Bots" }`)
	w.Plan().Warns("first 200 early warnings").Warns("first 200 rows of the feed")
}

func TestAccFeedFailures(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	var page []string
	for i := range 200 {
		page = append(page, fmt.Sprintf(`{"host": "h%d.example"}`, i))
	}
	answers{
		"/api/url/host/early_warning": {Body: `{"rows": [` + strings.Join(page, ",") + `]}`},
		"/api/reports/Campaign":       {Body: `[]`},
		"/api/xfti/mw/url":            {Body: `{"IndicatorCount": "2", "data": ["a.example"]}`},
		"/api/ipr":                    {Status: http.StatusForbidden},
	}.serve(s)
	s.Workspace(`
		data "threatintel_early_warnings" "repeats" { limit = 100000 }
		data "threatintel_early_warnings" "future" { from = "2999-01-01" }
		data "threatintel_ip_feed" "unpaid" { category = "Spam" }
		data "threatintel_reports" "typo" { type = "malwear" }
		data "threatintel_reports" "unlisted" { type = "Campaign" }
		data "threatintel_protection_feed" "short" {
		  feed = "mw"
		  type = "url"
		}`).Plan().
		Fails("repeated a page after 200 rows").Fails("starts in the future").Fails("Access denied", "unpaid").
		Fails("Unknown report type", "threatgroup").Warns("No reports", "Campaign").
		Fails("Incomplete list", "counts 2 items and sent only 1", "allow_short_lists")
	if got := s.Count(http.MethodGet, "early_warning"); got != 2 {
		t.Errorf("%d requests to a service that repeats a page, want 2", got)
	}
}

func TestAccRSSNeedsAndSendsNoCredentials(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	s.SetPremiumReports("malware", []sandbox.PremiumReport{{Name: "Bots & <droppers>", Description: "<b>New</b>", Created: newYear}})
	config := `
		data "threatintel_rss_feed" "each" {
		  for_each = toset(["all", "TAR", "mal", "osint"])
		  kind     = each.key
		}
		locals { item = data.threatintel_rss_feed.each["mal"].items[0] }
		output "counts" { value = [for feed in data.threatintel_rss_feed.each : length(feed.items)] }
		output "item" { value = [local.item.title == "Bots & <droppers>", local.item.description == "<b>New</b>",
		  local.item.published, local.item.author] }`
	for _, withAccount := range []bool{true, false} {
		w := s.Workspace(config)
		if !withAccount {
			w.Env["THREATINTEL_BASE_URL"], w.Env["THREATINTEL_API_KEY"], w.Env["THREATINTEL_API_PASSWORD"] = "", "", ""
		}
		w.Apply().Succeeds().NoWarnings()
		w.ExpectOutputs(map[string]string{"counts": `[2,6,1,1]`, "item": `[true,true,"2024-01-01T00:00:00Z",null]`})
	}
	for _, r := range s.Requests() {
		if r.Header.Get("Authorization") != "" {
			t.Errorf("credentials were sent to %s", r.Path)
		}
	}
}

func TestAccRSSAsFeedsWriteIt(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	answers{"/feeds/rss/all": {Body: `<?xml version="1.0" encoding="windows-1252"?>
		<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel>
		<atom:link href="https://example.com/self"/><link>https://example.com/</link>
		<item><title> Caf` + "\xe9" + `&hellip; </title><link>https://example.com/1</link><atom:link href="x"/>
			<guid isPermaLink="false">1</guid>
		<category>a</category><category>b</category><dc:creator>Research</dc:creator><pubDate>Mon, 1 Jan 24 09:00 EST</pubDate></item>
		<item><pubDate>yesterday</pubDate></item></channel></rss>`}}.serve(s)
	w := s.Workspace(`
		data "threatintel_rss_feed" "x" {}
		output "link" { value = data.threatintel_rss_feed.x.link }
		output "first" { value = data.threatintel_rss_feed.x.items[0] }
		output "dates" { value = data.threatintel_rss_feed.x.items[*].published }`)
	w.Apply().Succeeds().Warns("cannot be read", "yesterday")
	w.ExpectOutputs(map[string]string{
		"link": `"https://example.com/"`, "dates": `["2024-01-01T14:00:00Z",null]`,
		"first": `{"author":"Research","categories":["a","b"],"description":null,"guid":"1","link":"https://example.com/1",` +
			`"published":"2024-01-01T14:00:00Z","title":"Café…"}`,
	})
}
