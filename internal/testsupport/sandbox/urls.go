package sandbox

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// PhishingURLs is the number of rows, a minute apart, in the URL feed of the category "Phishing URLs".
const PhishingURLs = 250

func (s *Server) urlRoutes() []route {
	return []route{
		{"GET", "/url", paidOnly(http.StatusForbidden, s.listURLs)},
		{"GET", "/url/malware/*", s.getURLMalware},
		{"GET", "/url/history/*", s.getURLHistory},
	}
}

func onBotnetHost(url string) bool { return strings.HasPrefix(withoutScheme(url)+"/", BotnetHost+"/") }

func (s *Server) getURLMalware(c call) response {
	if !onBotnetHost(c.args[0]) {
		return noData()
	}
	return ok(struct {
		Count   int        `json:"count"`
		Malware []sighting `json:"malware"`
	}{1, []sighting{s.sighting("CnC", BotnetIP)}}).costing(1)
}

type urlAssessment[Category any] struct {
	URL     string              `json:"url"`
	Cats    map[string]Category `json:"cats"`
	Score   float64             `json:"score"`
	Created string              `json:"created"`
}

func (s *Server) getURLHistory(c call) response {
	url := withoutScheme(c.args[0])
	switch {
	case !onBotnetHost(url):
		return noData()
	case c.quirks.URLHistoryAsCategories:
		details := map[string]map[string]string{Botnet: {"description": categoryDescriptions[Botnet]}}
		return ok(urlAssessment[map[string]string]{url, details, 10, withMillis(s.ago(day))}).costing(1)
	}
	return ok(map[string][]urlAssessment[bool]{"history": {
		{url, map[string]bool{Botnet: true, Malware: false}, 10, withMillis(s.ago(day))},
		{url, map[string]bool{}, 1, withoutMillis(s.ago(25 * day))},
	}}).costing(2)
}

func (s *Server) listURLs(c call) response {
	type row struct {
		URL     string    `json:"url"`
		Created time.Time `json:"created"`
	}
	q := c.query()
	span, p := q.window("startDate", "endDate"), q.page(200, 200)
	var feed []row
	switch q.required("category") {
	case "Phishing URLs":
		for i := range PhishingURLs {
			feed = append(feed, row{"login-" + strconv.Itoa(i) + ".example.org/account", s.ago(time.Duration(i+1) * time.Minute)})
		}
	case Malware, Botnet:
		feed = []row{{withoutScheme(BotnetURL), s.ago(day)}}
	}
	if q.choice("descending", "true", "false") == "false" {
		slices.Reverse(feed)
	}
	if q.problem != "" {
		return badRequest(q.problem)
	}
	found := paged(filtered(feed, func(r row) bool { return span.holds(r.Created) }), p)
	return ok(rows[row]{found}).costing(len(found))
}
