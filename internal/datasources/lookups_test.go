package datasources_test

import (
	"fmt"
	"maps"
	"net/http"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func TestAccLookupRecordings(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	s.Replay(map[string]string{
		"/api/malware/474b9ccf5ab9d72ca8a333889bbb3000":         "responses/malware-md5.json",
		"/api/malware/34d5ea586a61b0aba512c0cb1d3d8b15":         "responses/malware-md5-nulls.json",
		"/api/malware/5c11ee95649aac7a4de06bc83ce45c15448f44e0": "responses/malware-sha1-external.json",
		"/api/app/facebook":                      "responses/app-profile.json",
		"/api/ipr/malware/8.8.8.8":               "responses/ip-malware.json",
		"/api/ipr/history/1.1.1.1":               "responses/ip-report-history.json",
		"/api/url/domain-example.com/f1q7qx.php": "responses/url-report.json",
		"/api/url/ibm.com":                       "responses/url-report-null-score.json",
		"/api/resolve/25.25.25.25":               "responses/dns.json",
	})
	expectResults(t, s.Config(`
		data "threatintel_malware" "md5" { hash = "474B9CCF5AB9D72CA8A333889BBB3000" }
		data "threatintel_malware" "nulls" { hash = "34d5ea586a61b0aba512c0cb1d3d8b15" }
		data "threatintel_malware" "sha1" { hash = "0x5C11EE95649AAC7A4DE06BC83CE45C15448F44E0" }
		data "threatintel_app_profile" "x" { name = "Facebook" }
		data "threatintel_ip_malware" "x" { ip = "8.8.8.8" }
		data "threatintel_ip_history" "x" { ip = "1.1.1.1" }
		data "threatintel_url_report" "scored" { url = "Domain-Example[.]com/f1q7qx.php" }
		data "threatintel_url_report" "unscored" { url = "ibm.com" }
		data "threatintel_dns" "x" { query = "25.25.25.25" }`), results{
		"malware.md5": {
			"risk": `"high"`, "md5": `"474b9ccf5ab9d72ca8a333889bbb3000"`, "families": `["heuristic","trojan","tsunami"]`,
			"detection_coverage":               `46`,
			"origins.cnc_servers.rows.0.count": `483`, "origins.emails": `{"count":null,"rows":[]}`, "family_members.tsunami.count": `61`,
		},
		"malware.nulls": {"found": `true`, "risk": `null`, "families": `[]`, "detection_coverage": `0`, "created": `null`},
		"malware.sha1": {
			"sha1": `"5c11ee95649aac7a4de06bc83ce45c15448f44e0"`, "families": `["nanobot"]`, "origins.external.platform": `"Win32"`,
		},
		"app_profile.x": {
			"name": `"Facebook"`, "score": `2.5`, "id": `null`, "tags": `[]`, "categories": `["Social Media","Social Networking"]`,
			"actions.Write/Post/Chat": `true`, "risk_factors.host IPR.value": `4`, "urls.#": `11`,
		},
		"ip_malware.x": {
			"found": `true`, "malware.0.ip": `"8.8.8.8"`, "malware.0.md5": `"4c10f74ce20328b7cc4207245bc9d000"`,
			"malware.0.family": `["kasidet"]`,
		},
		"ip_history.x": {"found": `true`, "history.#": `3`, "history.1.categories": `{"Dynamic IPs":100}`},
		"url_report.scored": {
			"url": `"Domain-Example[.]com/f1q7qx.php"`, "rated_url": `"domain-example.com/f1q7qx.php"`, "score": `10`,
			"categories": `["Botnet Command and Control Server"]`,
			"associated": `[{"url":"domain-example.com","score":null,"categories":[],"category_descriptions":{}}]`,
		},
		"url_report.unscored": {"found": `true`, "score": `null`, "associated": `[]`, "categories.#": `2`},
		"dns.x": { //nolint:gosec // Passive DNS is no password.
			"rdns": `["a.com","b.com"]`, "a": `[]`, "passive.query": `"25.25.25.25"`, "total_rows": `3`,
			"passive.records.0": `{"value":"a.com","type":"url","record_type":"A",` +
				`"first":"2019-03-11T10:29:00Z","last":"2019-05-07T19:29:00Z"}`,
		},
	})
}

func TestAccSeededLookups(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	answers{"/api/vulnerabilities/search/CVE-2099-0002": {
		Body: `[{"xfdbid": 1, "risk_level": 5}, {"xfdbid": "2", "risk_level": "7.5"}, {}]`,
	}}.serve(s)
	expectResults(t, s.Config(`
		data "threatintel_ip_history" "x" { ip = "0xCB00710A" }
		data "threatintel_ip_malware" "clean" { ip = "192.0.2.10" }
		data "threatintel_malware_family" "exact" { family = "examplebot" }
		data "threatintel_malware_family" "pattern" { family = "example*" }
		data "threatintel_apps" "all" {}
		data "threatintel_apps" "search" { query = "storage and" }
		data "threatintel_url_report" "escaped" { url = "HTTPS://Example.ORG/A b/../c?d=1&e=%2F#f" }
		data "threatintel_dns" "x" { query = "WWW.Example.com." }
		data "threatintel_whois" "x" { host = "example[.]net" }
		data "threatintel_vulnerability" "one" { cve = "cve-2099-0001" }
		data "threatintel_vulnerability" "several" { cve = "CVE-2099-0002" }
		data "threatintel_usage" "x" {}
		data "threatintel_version" "x" {}`), results{
		"ip_history.x": {
			"canonical_ip": `"203.0.113.10"`, "history.#": `3`, "history.1.deleted": `true`, "history.2.ip": `"203.0.113.10/32"`,
		},
		"ip_malware.clean": {"found": `false`, "malware": `[]`},
		"malware_family.exact": {
			"found": `true`, "sample_count": `2`, "samples.0.md5": `"` + sandbox.MalwareMD5 + `"`, "samples.0.mimetype": `null`,
			"families": `["examplebot"]`,
		},
		"malware_family.pattern": {"samples.#": `3`, "samples.2.family": `["exampledoor"]`,
			"samples.2.mimetype": `"application/x-dosexec"`},
		"apps.all": {"names": `["example chat","example drive"]`, "apps": `[]`},
		"apps.search": {
			"names": `["example drive"]`,
			"apps": `[{"canonical_name":"example drive","name":"Example Drive",` +
				`"description":"File storage and sharing","id":1001,"score":4.5}]`,
		},
		"dns.x": { //nolint:gosec // Passive DNS is no password.
			"a": `["192.0.2.10"]`, "aaaa": `["2001:db8:100::10"]`, "mx": `[{"exchange":"mail.example.com","priority":10}]`,
			"txt": `[["v=spf1 ","-all"],["site-verification=sandbox"]]`, "passive": `{"query":null,"records":[]}`,
		},
		"whois.x": {"found": `true`, "registrar_name": `"Example Registrar"`, "contacts.0.country": `"Netherlands"`,
			"contacts.0.name": `null`},
		"vulnerability.one": {
			"cve": `"cve-2099-0001"`, "xfdbid": `900001`, "risk_level": `9.8`, "cvss.access_vector": `"Network"`,
			"stdcode": `["CVE-2099-0001"]`,
		},
		"vulnerability.several": {"xfdbid": `1`, "max_risk_level": `7.5`, "vulnerabilities.#": `3`, "vulnerabilities.2.stdcode": `[]`},
		"usage.x": {
			"subscriptions.0.entitlement": `100000`, "subscriptions.0.usage.1.usage": `4200`,
			"subscriptions.1": `{"subscription_type":"console","type":null,"entitlement":null,"usage":[]}`,
		},
		"version.x": {"build": `"sandbox-1"`},
	})
	expectRawPaths(t, s, "/api/app/", "/api/url/https:%2F%2Fexample.org%2FA%20b%2F..%2Fc%3Fd=1&e=%252F%23f")
}

// mayHaveNoData gives the arguments of each read that the API answers with 404 when it has nothing, and what it then yields.
var mayHaveNoData = map[string]struct {
	arguments string
	want      acctest.Values
}{
	"ip_history":     {`ip = "192.0.2.254"`, acctest.Values{"found": `false`, "history": `[]`}},
	"ip_malware":     {`ip = "192.0.2.254"`, acctest.Values{"found": `false`, "malware": `[]`}},
	"malware":        {`hash = "` + sandbox.MalwareMD5 + `"`, acctest.Values{"found": `false`, "risk": `null`, "families": `[]`}},
	"malware_family": {`family = "none"`, acctest.Values{"found": `false`, "samples": `[]`, "sample_count": `null`}},
	"app_profile":    {`name = "none"`, acctest.Values{"found": `false`, "score": `null`, "actions": `{}`}},
	"apps":           {`query = "none"`, acctest.Values{"names": `[]`, "apps": `[]`}},
	"collections":    {`query = "none"`, acctest.Values{"collections": `[]`}},
	"url_report":     {`url = "example.org"`, acctest.Values{"found": `false`, "score": `null`, "categories": `[]`}},
	"dns":            {`query = "example.org"`, acctest.Values{"found": `false`, "txt": `[]`}},
	"whois":          {`host = "example.org"`, acctest.Values{"found": `false`, "created_date": `null`}},
	"vulnerability":  {`cve = "CVE-2099-0009"`, acctest.Values{"found": `false`, "vulnerabilities": `[]`, "cvss": `{}`}},
	"ip_feed":        {`category = "Spam"`, acctest.Values{"rows": `[]`, "truncated": `false`}},
	"early_warnings": {``, acctest.Values{"rows": `[]`, "hosts": `[]`}},
	"reports":        {`type = "industry"`, acctest.Values{"reports": `[]`}},
}

// alwaysHaveData gives the arguments of each read for which any 404 is an error.
var alwaysHaveData = map[string]string{
	"ip_categories": ``, "usage": ``, "version": ``, "rss_feed": ``, "protection_feed": "feed = \"mw\"\ntype = \"url\"",
	"taxii_services": ``, "taxii_collections": ``, "taxii_poll": `collection = "ti.mw.url"`,
}

func blocksOf(arguments map[string]string) (config string) {
	for name, body := range arguments {
		config += fmt.Sprintf("data \"threatintel_%s\" \"x\" {\n%s\n}\n", name, body)
	}
	return config
}

func TestAccNoDataIsNotAnError(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	s.Inject(func(r sandbox.Request) *sandbox.Fault {
		if r.Path == sandbox.APIPath+"/version" {
			return nil
		}
		return &emptyNotFound
	})
	arguments, want := map[string]string{}, results{}
	for name, read := range mayHaveNoData {
		arguments[name], want[name+".x"] = read.arguments, read.want
	}
	expectResults(t, s.Config(blocksOf(arguments)), want)
}

func TestAccWrongAnswersNeverReadAsNoData(t *testing.T) {
	t.Parallel()
	all := maps.Clone(alwaysHaveData)
	for name, read := range mayHaveNoData {
		all[name] = read.arguments
	}
	for name, test := range map[string]struct {
		fault   sandbox.Fault
		reads   map[string]string
		summary string
	}{
		"web page":     {sandbox.Fault{Status: http.StatusNotFound, Body: "<html><body>No such page</body></html>"}, all, "Wrong URL"},
		"error as 200": {sandbox.Fault{Body: `{"error": "Try later"}`}, all, "Unexpected answer"},
		"JSON 404":     {sandbox.Fault{Status: http.StatusNotFound, Body: `{"error": "Not found"}`}, all, "Wrong URL"},
		"empty 404":    {emptyNotFound, alwaysHaveData, "404"},
	} {
		t.Run(name, func(t *testing.T) {
			s := acctest.Start(t, sandbox.Options{})
			s.Inject(func(sandbox.Request) *sandbox.Fault { return &test.fault })
			result := s.Workspace(blocksOf(test.reads)).Plan()
			for read := range test.reads {
				result.Fails(test.summary, "threatintel_"+read+".x")
			}
		})
	}
}

func TestAccBadArgumentsAreRefusedBeforeAnyRequest(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	tests := []struct{ source, arguments, message string }{
		{"collections", `scope = "private"`, "mine"},
		{"collections", "group_id = \"g\"\nquery = \"q\"", "either group_id"},
		{"collections", "group_id = \"g\"\nscope = \"mine\"", "either group_id"},
		{"collections", `query = " "`, "Give a value"},
		{"collection", ``, "Exactly one"},
		{"collection_links", `collection_id = "public"`, "not a collection's id"},
		{"ip_feed", `category = "Spamm"`, "Scanning IPs"},
		{"ip_feed", "category = \"Spam\"\nlimit = 0", "at least 1"},
		{"early_warnings", `from = "31/01/2026"`, "not a time"},
		{"early_warnings", "from = \"2026-02-01\"\nto = \"2026-01-01\"", "ends before it starts"},
		{"malware_family", `family = ".."`, "names nothing"},
		{"rss_feed", `kind = "news"`, "osint"},
		{"protection_feed", "feed = \"malware\"\ntype = \"url\"", "c2server"},
		{"protection_feed", "feed = \"phishing\"\ntype = \"ipv4\"", "Give url"},
		{"taxii_poll", `collection = ""`, "ti.c2server.ipv4"},
		{"taxii_poll", "collection = \"c\"\nfrom = \"2026-01-01\"\nto = \"2026-01-01\"", "window is empty"},
		{"url_report", `url = "a.example b.example"`, "holds a space"},
		{"dns", `query = "192.0.2.300"`, "192.0.2.300"},
		{"whois", `host = "https://example.com/"`, "leave out the scheme"},
		{"vulnerability", `cve = "2021-44228"`, "CVE-YYYY-NNNN"},
	}
	var config string
	for i, test := range tests {
		config += fmt.Sprintf("data \"threatintel_%s\" \"x%d\" {\n%s\n}\n", test.source, i, test.arguments)
	}
	result := s.Workspace(config).Plan()
	for i, test := range tests {
		result.Fails(fmt.Sprintf("%s.x%d\n", test.source, i), test.message)
	}
	if got := len(s.Requests()); got != 0 {
		t.Errorf("%d requests, want none", got)
	}
}
