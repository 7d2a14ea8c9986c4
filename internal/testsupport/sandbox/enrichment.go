package sandbox

import (
	"net/netip"
	"strings"
)

func (s *Server) enrichmentRoutes() []route {
	return []route{
		{"GET", "/url/*", getURLReport},
		{"GET", "/resolve/*", s.resolve},
		{"GET", "/whois/*", s.whois},
	}
}

type urlRating struct {
	URL          string            `json:"url"`
	Cats         map[string]bool   `json:"cats"`
	Score        *float64          `json:"score"`
	Descriptions map[string]string `json:"categoryDescriptions"`
}

type urlReport struct {
	Result     urlRating   `json:"result"`
	Associated []urlRating `json:"associated,omitempty"`
	Tags       []string    `json:"tags"`
}

func getURLReport(c call) response {
	rate := func(url string, score *float64, category, description string) urlRating {
		return urlRating{url, map[string]bool{category: true}, score, map[string]string{category: description}}
	}
	report := urlReport{Tags: []string{}}
	switch url := strings.TrimSuffix(withoutScheme(c.args[0]), "/"); url {
	case withoutScheme(BotnetURL):
		report.Result = rate(url, new(10.0), Botnet, categoryDescriptions[Botnet])
		report.Associated = []urlRating{{"example.net", map[string]bool{}, nil, map[string]string{}}}
	case BotnetHost:
		report.Result = rate(url, new(8.6), Botnet, categoryDescriptions[Botnet])
	case CleanHost, "example.com":
		report.Result = rate(url, nil, "Software / Hardware", "Sites about computing.")
	default:
		return noData()
	}
	return ok(report).costing(1)
}

type dnsAnswer struct {
	A       []string       `json:"A,omitempty"`
	AAAA    []string       `json:"AAAA,omitempty"`
	TXT     [][]string     `json:"TXT,omitempty"`
	MX      []mailExchange `json:"MX,omitempty"`
	RDNS    []string       `json:"RDNS,omitempty"`
	Passive passiveDNS     `json:"Passive,omitzero"`
}

type mailExchange struct {
	Exchange string `json:"exchange"`
	Priority int    `json:"priority"`
}

type passiveDNS struct {
	Query   string          `json:"query"`
	Records []passiveRecord `json:"records"`
}

type passiveRecord struct {
	Value      string `json:"value"`
	Type       string `json:"type"`
	RecordType string `json:"recordType"`
	First      string `json:"first"`
	Last       string `json:"last"`
}

func (s *Server) resolve(c call) response {
	passive := func(query, value, valueType string) passiveDNS {
		return passiveDNS{query, []passiveRecord{{value, valueType, "A", withoutMillis(s.ago(20 * day)), withoutMillis(s.ago(day))}}}
	}
	input := strings.ToLower(c.args[0])
	if addr, isAddress := parseAddress(input); isAddress {
		input = addr.String()
	}
	var answer dnsAnswer
	switch input {
	case BotnetHost:
		answer = dnsAnswer{A: []string{BotnetIP}, Passive: passive(BotnetHost, BotnetIP, "ip")}
	case BotnetIP:
		answer = dnsAnswer{RDNS: []string{BotnetHost}, Passive: passive(hexAddress(netip.MustParseAddr(BotnetIP)), BotnetHost, "url")}
	case CleanIP:
		answer = dnsAnswer{RDNS: []string{CleanHost}}
	case CleanHost, "example.com":
		answer = dnsAnswer{
			A: []string{CleanIP}, AAAA: []string{expanded("2001:db8:100::10")}, MX: []mailExchange{{"mail.example.com", 10}},
			TXT: [][]string{{"v=spf1 ", "-all"}, {"site-verification=sandbox"}},
		}
	default:
		return noData()
	}
	return ok(answer).costing(1)
}

type whoisRecord struct {
	Created   string         `json:"createdDate"`
	Updated   string         `json:"updatedDate"`
	Expires   string         `json:"expiresDate"`
	Email     string         `json:"contactEmail"`
	Registrar string         `json:"registrarName"`
	Contacts  []whoisContact `json:"contact"`
}

type whoisContact struct {
	Type         string `json:"type"`
	Organization string `json:"organization"`
	Country      string `json:"country"`
	Name         string `json:"name,omitempty"`
}

func (s *Server) whois(c call) response {
	record := whoisRecord{
		Updated: withMillis(s.ago(10 * day)), Expires: withoutMillis(s.ago(-340 * day)),
		Email: "abuse@registrar.example.com", Registrar: "Example Registrar",
	}
	switch strings.ToLower(c.args[0]) {
	case BotnetHost, "example.net":
		record.Created = withMillis(s.ago(25 * day))
		record.Contacts = []whoisContact{{"registrant", "Example Privacy Service", "Netherlands", ""}}
	case CleanHost, "example.com":
		record.Created, record.Contacts = withMillis(s.ago(4000*day)),
			[]whoisContact{{"registrant", "Example Corporation", "Australia", "Hostmaster"}}
	default:
		return noData()
	}
	return ok(record).costing(1)
}
