package main

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/client/wire"
	"terraform-provider-threatintel/internal/indicator"
)

const probedCategory client.Category = "Botnet Command and Control Server"

var readChecks = []check{
	{"ip-report", "an IP report has a score from 1 to 10", (*account).ipReport},
	{"no-data", "a lookup with no data is a 404 from the API", (*account).noData},
	{"rate-headers", "answers carry no rate-limit headers", (*account).rateHeaders},
	{"malware", "a malware report has the recorded form", (*account).malware},
	{"feed-paging", "limit and skip page a feed under a fixed endDate", (*account).feedPaging},
	{"chain-end", "a delta chain ends at an empty delta or an unchanged pullID", (*account).chainEnd},
	{"delta-clearing", "an address's newest score replaces the older one", unobservable("it shows only over days of deltas")},
	{"premium-reports", "premium reports come as an array or as rows", (*account).premiumReports},
	{"taxii", "the TAXII endpoint answers a discovery request as the standard says", (*account).taxii},
	{"rss", "the RSS feeds need no credentials", (*account).rss},
	{"url-report", "/url has the recorded form", (*account).urlReport},
	{"dns", "/resolve has the recorded form", (*account).dns},
	{"whois", "/whois has the recorded form", (*account).whois},
	{"vulnerability", "/vulnerabilities/search has the recorded form", (*account).vulnerability},
	{"protection-feed", "/xfti serves the protection feeds", unobservable("a feed comes only whole, which costs too many records")},
	{"usage", "/all-subscriptions/usage exists", (*account).usage},
	{"version", "/version exists", (*account).version},
	{"collection-record", "a GET of a collection tells its sharing and write access", (*account).collectionRecord},
	{"public-pages", "/casefiles/public/paginated lists public collections", (*account).publicPages},
}

// answered is for a check that holds if the provider's own reader takes the answer.
func answered(err error, format string, args ...any) finding {
	if err != nil {
		return failure(err)
	}
	return judge(true, format, args...)
}

// lookedUp is answered for a lookup, where 404 may mean only that the flag's value is unknown.
func lookedUp(err error, flag, format string, args ...any) finding {
	if client.IsNotFound(err) {
		return skip("404: no data, or no such endpoint; try another %s", flag)
	}
	return answered(err, format, args...)
}

func (a *account) readIPReport(ctx context.Context) (client.IPReport, error) {
	addr, _ := indicator.ParseIP(a.ip) // validate has seen it
	return a.IPReport(ctx, addr)
}

func (a *account) ipReport(ctx context.Context) finding {
	report, err := a.readIPReport(ctx)
	if score := report.Score.Value; err == nil && (score < 1 || score > 10) {
		return judge(false, "%s has no score, or one out of range: %g", a.ip, score)
	}
	return lookedUp(err, "-ip", "%s scores %g", a.ip, report.Score.Value)
}

func (a *account) noData(ctx context.Context) finding {
	unknown, _ := indicator.ParseHash("5eed0000111122223333444455556666")
	_, err := a.Malware(ctx, unknown)
	switch {
	case client.IsNotFound(err):
		return judge(true, "a made-up hash gave 404")
	case err == nil:
		return judge(false, "a made-up hash gave a report")
	}
	return failure(err)
}

func (a *account) rateHeaders(ctx context.Context) finding {
	addr, _ := indicator.ParseIP(a.ip)
	_, header, err := client.Probe(ctx, a.Client, client.ThreatAPI, "ipr/"+addr.String(), nil, func(struct{}) int { return 1 })
	if err != nil && !client.IsNotFound(err) {
		return failure(err)
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(header)), func(name string) bool {
		name = strings.ToLower(strings.ReplaceAll(name, "-", ""))
		return !strings.Contains(name, "ratelimit") && !strings.Contains(name, "quota")
	})
	return judge(len(names) == 0, "headers that name a rate limit or a quota: %q", names)
}

func (a *account) malware(ctx context.Context) finding {
	hash, _ := indicator.ParseHash(a.hash)
	report, err := a.Malware(ctx, hash)
	return lookedUp(err, "-hash", "risk %q, families %q", report.Risk.Value, report.Families())
}

func (a *account) feedPaging(ctx context.Context) finding {
	type page struct {
		Rows     []client.FeedRow
		NextPage wire.Text
	}
	read := func(limit, skip string) (page, error) {
		query := url.Values{"category": {string(probedCategory)}, "endDate": {a.Now().Format(time.RFC3339)}, "limit": {limit},
			"skip": {skip}}
		got, _, err := client.Probe(ctx, a.Client, client.ThreatAPI, "ipr", query, func(p page) int { return len(p.Rows) })
		return got, err
	}
	both, err := read("2", "0")
	if client.IsNotFound(err) || err == nil && len(both.Rows) < 2 {
		return skip("the feed has too few rows")
	}
	if err != nil {
		return failure(err)
	}
	second, err := read("1", "1")
	if err != nil {
		return failure(err)
	}
	pages := len(second.Rows) == 1 && second.Rows[0].IP == both.Rows[1].IP
	return judge(pages, "skip=1 gives the second row alone: %t; nextPage is %q", pages, both.NextPage.Value)
}

func (a *account) chainEnd(ctx context.Context) finding {
	const dayOfDeltas = 24 * 4
	if a.deltas == "" {
		return skip("it reads a category's whole base, so it needs -deltas")
	}
	category, _ := client.ParseCategory(a.deltas)
	query := client.PullQuery{Category: category}
	for deltas := 0; deltas <= dayOfDeltas+1; deltas++ {
		pull, err := a.Pull(ctx, query)
		if err != nil {
			return failure(err)
		}
		if unchanged := pull.ID.Optional == query.After; deltas > 0 && (unchanged || len(pull.Rows) == 0) {
			return judge(true, "delta %d has %d rows; its pullID is unchanged: %t", deltas, len(pull.Rows), unchanged)
		}
		query.After = pull.ID.Optional
	}
	return judge(false, "the chain went on for more than a day's deltas")
}

func (a *account) premiumReports(ctx context.Context) finding {
	reports, err := a.PremiumReports(ctx, "threatanalysis", client.Window{To: a.Now()}, 1)
	return answered(err, "reports read: %d; more exist: %t", len(reports.Items), reports.Truncated)
}

func (a *account) taxii(ctx context.Context) finding {
	services, err := a.TAXIIServices(ctx, "")
	if client.HasStatus(err, http.StatusNotFound) {
		return judge(false, "%v; try -taxii-path /xfti", err)
	}
	return answered(err, "services listed: %d", len(services))
}

func (a *account) rss(ctx context.Context) finding {
	feed, err := a.RSS(ctx, "all")
	if client.HasStatus(err, http.StatusUnauthorized) || client.HasStatus(err, http.StatusForbidden) {
		return judge(false, "%v", err)
	}
	return answered(err, "items read: %d", len(feed.Items))
}

func (a *account) collectionRecord(ctx context.Context) finding {
	id := a.scratch
	if id == "" {
		mine, err := a.Collections(ctx, client.Mine)
		if err != nil && !client.IsNotFound(err) {
			return failure(err)
		}
		if len(mine) == 0 {
			return skip("the account has no collection")
		}
		id = mine[0].ID.Value
	}
	record, err := a.Collection(ctx, id)
	if err != nil {
		return failure(err)
	}
	return judge(record.Shared.Valid && record.Writable.Valid, "shared is %q; write access is given: %t; the TLP is %q",
		record.Shared.Value, record.Writable.Valid, record.TLPColor.Name.Value)
}

func (a *account) publicPages(ctx context.Context) finding {
	rows, err := a.PublicCollections(ctx, 1)
	return answered(err, "collections read: %d; more exist: %t", len(rows.Items), rows.Truncated)
}
