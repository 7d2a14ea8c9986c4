package sandbox

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"time"
)

// The IP categories, in the only spelling that a query takes.
const (
	Spam          = "Spam"
	Anonymisation = "Anonymisation Services"
	Scanning      = "Scanning IPs"
	Dynamic       = "Dynamic IPs"
	Malware       = "Malware"
	Bots          = "Bots"
	Botnet        = "Botnet Command and Control Server"
	Mining        = "Cryptocurrency Mining"
)

var categoryDescriptions = map[string]string{
	Spam:          "Addresses seen sending unsolicited mail.",
	Anonymisation: "Proxies and relays that hide who is connecting.",
	Scanning:      "Addresses seen probing networks.",
	Dynamic:       "Addresses that providers lend to consumers.",
	Malware:       "Addresses that serve malicious files.",
	Bots:          "Machines that a botnet controls.",
	Botnet:        "Servers that give orders to a botnet.",
	Mining:        "Addresses that take part in mining cryptocurrency.",
}

// IPRow is an address or a block in a category's feed, base or delta.
type IPRow struct {
	// IP is served as given, except that an IPv6 address is expanded.
	IP    string
	Score float64
	// Created is the time of the call that adds the row, if zero.
	Created time.Time
}

type category struct {
	// feed is what GET /ipr pages through, oldest first. It is apart from the delta chain.
	feed []IPRow
	chain
}

// SetFeed replaces the rows of a category's feed.
func (s *Server) SetFeed(name string, rows []IPRow) {
	defer s.lock()()
	s.category(name).feed = nil
	s.category(name).addToFeed(dated(rows))
}

// AddFeedRows grows a category's feed; call it from Inject to do so between pages.
func (s *Server) AddFeedRows(name string, rows []IPRow) {
	defer s.lock()()
	s.category(name).addToFeed(dated(rows))
}

func (s *Server) category(name string) *category {
	cat := s.categories[name]
	if cat == nil {
		panic("sandbox: no category " + name)
	}
	return cat
}

func dated(rows []IPRow) []IPRow {
	now := time.Now()
	return mapped(rows, func(row IPRow) IPRow {
		row.Created = cmp.Or(row.Created, now).Truncate(time.Millisecond)
		return row
	})
}

func (cat *category) addToFeed(rows []IPRow) {
	cat.feed = append(cat.feed, rows...)
	slices.SortFunc(cat.feed, func(a, b IPRow) int { return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.IP, b.IP)) })
}

func (s *Server) categoryRoutes() []route {
	return []route{
		{"GET", "/ipr", paidOnly(http.StatusForbidden, s.withCategory(getFeed))},
		{"GET", "/ipr/deltas", paidOnly(http.StatusPaymentRequired, s.withCategory(s.pull))},
		{"GET", "/ipr/categories", listCategories},
	}
}

func (s *Server) withCategory(next func(call, *category) response) handler {
	return func(c call) response {
		if cat := s.categories[c.Query.Get("category")]; cat != nil {
			return next(c, cat)
		}
		return badRequest("category is missing or unknown.")
	}
}

func listCategories(call) response {
	type item struct {
		Name        string `json:"name"`
		Description string `json:"description"`
	}
	names := slices.Sorted(maps.Keys(categoryDescriptions))
	return ok(mapped(names, func(name string) item { return item{name, categoryDescriptions[name]} }))
}

func getFeed(c call, cat *category) response {
	q := c.query()
	span, p, descending := q.window("startDate", "endDate"), q.page(200, 10000), q.choice("descending", "true", "false")
	if q.problem != "" {
		return badRequest(q.problem)
	}
	matching := filtered(cat.feed, func(row IPRow) bool { return span.holds(row.Created) })
	if descending == "true" {
		slices.Reverse(matching)
	}
	type item struct {
		IP      string  `json:"ip"`
		Created string  `json:"created"`
		Score   float64 `json:"score"`
	}
	items := mapped(paged(matching, p), func(row IPRow) item { return item{expanded(row.IP), withMillis(row.Created), row.Score} })
	skipping := func(skip int) string {
		values := maps.Clone(c.Query)
		values.Set("skip", strconv.Itoa(max(skip, 0)))
		return values.Encode()
	}
	return ok(struct {
		Category string `json:"category"`
		Rows     []item `json:"rows"`
		Next     string `json:"nextPage"`
		Previous string `json:"previousPage"`
	}{q.Get("category"), items, skipping(p.skip + p.limit), skipping(p.skip - p.limit)}).costing(len(items))
}
