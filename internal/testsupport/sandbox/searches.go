package sandbox

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// The seeded vulnerabilities and signatures.
const (
	// VulnerabilityID is the entry for CVE.
	VulnerabilityID = 900001
	// WidgetFlaws is the number of further entries, an hour apart, whose titles hold "Widget".
	WidgetFlaws = 450
	// Bulletin fixes the entry for CVE.
	Bulletin = "MS99-001"
	// SignatureID is the signature that covers CVE.
	SignatureID = "2990001"
	// SignatureName is its name.
	SignatureName = "HTTP_Example_Server_Exec"
	// SignatureUpdate brought that signature and one more.
	SignatureUpdate = "XPU 99.010"
)

const hitsPerPage = 200

func (s *Server) searchRoutes() []route {
	return []route{
		{"GET", "/vulnerabilities", s.listVulnerabilities},
		{"GET", "/vulnerabilities/fulltext", s.searchVulnerabilities},
		{"GET", "/vulnerabilities/search/*", s.vulnerabilitiesByCode},
		{"GET", "/vulnerabilities/msid/*", s.vulnerabilitiesByBulletin},
		{"GET", "/vulnerabilities/*", s.getVulnerability},
		{"GET", "/signatures/fulltext", s.searchSignatures},
		{"GET", "/signatures/xpu/*", s.signaturesByUpdate},
		{"GET", "/signatures/*", s.getSignature},
	}
}

// flaw is the short form of a vulnerability.
type flaw struct {
	ID        int       `json:"xfdbid"`
	Title     string    `json:"title"`
	RiskLevel float64   `json:"risk_level"`
	Reported  time.Time `json:"reported"`
}

type vulnerability struct {
	flaw
	Description    string            `json:"description,omitempty"`
	TemporalScore  float64           `json:"temporal_score,omitempty"`
	CVSS           map[string]string `json:"cvss,omitempty"`
	Remedy         string            `json:"remedy,omitempty"`
	Codes          []string          `json:"stdcode,omitempty"`
	Platforms      []string          `json:"platforms_affected,omitempty"`
	Exploitability string            `json:"exploitability,omitempty"`
	Consequences   string            `json:"consequences,omitempty"`
	Bulletin       string            `json:"reference,omitempty"`
}

// vulnerabilities are listed newest first.
func (s *Server) vulnerabilities() []vulnerability {
	all := []vulnerability{{
		flaw:        flaw{VulnerabilityID, "Example Server code execution", 9.8, s.ago(15 * day)},
		Description: "A crafted request makes Example Server run a command.", Remedy: "Upgrade to Example Server 2.1.", TemporalScore: 8.5,
		CVSS:  map[string]string{"version": "3.0", "access_vector": "Network", "access_complexity": "Low"},
		Codes: []string{CVE}, Platforms: []string{"Example Server 2.0"}, Exploitability: "Functional", Consequences: "Gain Access",
	}}
	for i := range WidgetFlaws {
		reported := s.ago(16*day + time.Duration(i)*time.Hour)
		all = append(all, vulnerability{flaw: flaw{800000 - i, "Widget " + strconv.Itoa(i) + " denial of service", 5.3, reported}})
	}
	return all
}

func (s *Server) listVulnerabilities(c call) response {
	q := c.query()
	span, p := q.window("startDate", "endDate"), q.page(200, 200)
	found := filtered(s.vulnerabilities(), func(v vulnerability) bool { return span.holds(v.Reported) })
	if q.choice("descending", "true", "false") == "false" {
		slices.Reverse(found)
	}
	if q.problem != "" {
		return badRequest(q.problem)
	}
	found = paged(found, p)
	return ok(found).costing(len(found))
}

func (s *Server) searchVulnerabilities(c call) response {
	q := c.query()
	text, span := q.required("q"), q.window("startDate", "endDate")
	return hits(q, filtered(s.vulnerabilities(), func(v vulnerability) bool {
		return (containsFold(v.Title, text) || slices.Contains(v.Codes, text)) && span.holds(v.Reported)
	}))
}

// hits pages a search. Its bookmark never vanishes, and no match is a 404.
func hits[T any](q *query, all []T) response {
	if q.problem != "" {
		return badRequest(q.problem)
	}
	if len(all) == 0 {
		return noData()
	}
	skip, _ := strconv.Atoi(strings.TrimPrefix(q.Get("bookmark"), "g1A+/"))
	found := paged(all, page{max(skip, 0), hitsPerPage})
	return ok(struct {
		Total    int    `json:"total_rows"`
		Bookmark string `json:"bookmark"`
		Rows     []T    `json:"rows"`
	}{len(all), "g1A+/" + strconv.Itoa(skip+len(found)), found}).costing(len(found))
}

func (s *Server) vulnerabilitiesByCode(c call) response {
	if c.args[0] != CVE {
		return noData()
	}
	return ok(s.vulnerabilities()[:1]).costing(1)
}

func (s *Server) vulnerabilitiesByBulletin(c call) response {
	if c.args[0] != Bulletin {
		return noData()
	}
	entry := s.vulnerabilities()[0]
	return ok([]vulnerability{{flaw: entry.flaw, Codes: entry.Codes, Bulletin: strings.ReplaceAll(Bulletin, "-", "")}}).costing(1)
}

func (s *Server) getVulnerability(c call) response {
	return first(s.vulnerabilities(), func(v vulnerability) bool { return strconv.Itoa(v.ID) == c.args[0] })
}

// first answers with one bare record.
func first[T any](all []T, matches func(T) bool) response {
	if i := slices.IndexFunc(all, matches); i >= 0 {
		return ok(all[i]).costing(1)
	}
	return noData()
}
