package sandbox

import (
	"cmp"
	"net/http"
	"slices"
	"time"
)

// EarlyWarning is a host in the early warning feed.
type EarlyWarning struct {
	Host    string
	Updated time.Time
}

// PremiumReport is a published report. The RSS feeds list the same ones.
type PremiumReport struct {
	Name, Description string
	Created           time.Time
}

// SetEarlyWarnings replaces the early warning feed.
func (s *Server) SetEarlyWarnings(warnings []EarlyWarning) {
	defer s.lock()()
	s.earlyWarnings = nil
	for _, w := range warnings {
		s.earlyWarnings = append(s.earlyWarnings, EarlyWarning{w.Host, cmp.Or(w.Updated, time.Now()).Truncate(time.Millisecond)})
	}
	slices.SortStableFunc(s.earlyWarnings, func(a, b EarlyWarning) int { return b.Updated.Compare(a.Updated) })
}

// SetPremiumReports replaces the reports of a type: threatanalysis, osintadvisory, malware, industry or threatgroup.
func (s *Server) SetPremiumReports(reportType string, reports []PremiumReport) {
	defer s.lock()()
	if _, known := s.premiumReports[reportType]; !known {
		panic("sandbox: no report type " + reportType)
	}
	s.premiumReports[reportType] = slices.SortedStableFunc(slices.Values(reports), newestReportFirst)
}

func newestReportFirst(a, b PremiumReport) int { return b.Created.Compare(a.Created) }

func (r PremiumReport) id() string { return madeID(r.Name, withMillis(r.Created)) }

func (s *Server) publicationRoutes() []route {
	return []route{
		{"GET", "/url/host/early_warning", paidOnly(http.StatusForbidden, s.listEarlyWarnings)},
		{"GET", "/reports/*", s.listPremiumReports},
	}
}

func (s *Server) listEarlyWarnings(c call) response {
	q := c.query()
	span, p := q.window("startDate", "endDate"), q.page(200, 200)
	if q.problem != "" {
		return badRequest(q.problem)
	}
	type item struct {
		Host   string `json:"host"`
		Type   string `json:"type"`
		Update string `json:"update"`
	}
	found := paged(filtered(s.earlyWarnings, func(w EarlyWarning) bool { return span.holds(w.Updated) }), p)
	items := mapped(found, func(w EarlyWarning) item { return item{w.Host, "SUSPICIOUS", withMillis(w.Updated)} })
	return ok(rows[item]{items}).costing(len(items))
}

func (s *Server) listPremiumReports(c call) response {
	q, reportType := c.query(), c.args[0]
	span, p := q.window("added_after", "added_before"), q.page(200, 200)
	reports, known := s.premiumReports[reportType]
	if !known {
		return noData()
	}
	if q.problem != "" {
		return badRequest(q.problem)
	}
	type item struct {
		ID          string `json:"id"`
		ReportID    string `json:"reportId"`
		Name        string `json:"name"`
		Type        string `json:"type"`
		ObjectType  string `json:"o_type"`
		Created     string `json:"created"`
		Modified    string `json:"modified"`
		Published   string `json:"published"`
		Description string `json:"shortDescription,omitempty"`
	}
	found := paged(filtered(reports, func(r PremiumReport) bool { return span.holds(r.Created) }), p)
	items := mapped(found, func(r PremiumReport) item {
		created := withMillis(r.Created)
		return item{"guid:" + r.id(), r.id(), r.Name, reportType, "report", created, created, withoutMillis(r.Created), r.Description}
	})
	if c.quirks.ReportsInRows {
		return ok(rows[item]{items}).costing(len(items))
	}
	return ok(items).costing(len(items))
}
