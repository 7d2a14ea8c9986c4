package sandbox

import (
	"maps"
	"net/netip"
	"strconv"
	"strings"
)

// IPReport is an address's reputation. Empty fields are left out of the answer.
type IPReport struct {
	Score float64
	// Categories give a percentage for each category name.
	Categories           map[string]int
	Country, CountryCode string
	// Subnet is the block that the address lies in; it gives the report a subnet entry and a history.
	Subnet string
	// ASN announces that block.
	ASN int
}

type ipReportStore map[netip.Addr]IPReport

// SetIPReport gives an address a report.
func (s *Server) SetIPReport(ip string, report IPReport) {
	defer s.lock()()
	report.Categories = maps.Clone(report.Categories)
	s.ipReports[netip.MustParseAddr(ip).Unmap()] = report
}

func (s *Server) ipRoutes() []route {
	return []route{
		{"GET", "/ipr/*", s.withReport(s.getIPReport)},
		{"GET", "/ipr/history/*", s.withReport(s.getIPHistory)},
		{"GET", "/ipr/malware/*", s.withReport(s.getIPMalware)},
		{"GET", "/ipr/asn/*", getNetworks},
	}
}

func (s *Server) withReport(next func(netip.Addr, IPReport) response) handler {
	return func(c call) response {
		addr, valid := parseAddress(c.args[0])
		if !valid {
			return badRequest("Not an IP address.")
		}
		if report, found := s.ipReports[addr]; found {
			return next(addr, report)
		}
		if s.options.GenerateIPReports {
			return next(addr, GeneratedIPReport(addr))
		}
		return noData()
	}
}

// rating is the shape that a report, its subnets and its history share.
type rating struct {
	IP                string               `json:"ip"`
	Score             float64              `json:"score,omitempty"`
	Cats              map[string]int       `json:"cats"`
	Descriptions      map[string]string    `json:"categoryDescriptions,omitempty"`
	Geo               geo                  `json:"geo,omitzero"`
	Reason            string               `json:"reason,omitempty"`
	ReasonDescription string               `json:"reasonDescription,omitempty"`
	Created           string               `json:"created,omitempty"`
	Subnet            string               `json:"subnet,omitempty"`
	Deleted           bool                 `json:"deleted,omitempty"`
	ReasonRemoved     bool                 `json:"reason_removed,omitempty"`
	ASNs              map[string]announcer `json:"asns,omitempty"`
}

type geo struct {
	Country string `json:"country,omitempty"`
	Code    string `json:"countrycode,omitempty"`
}

type announcer struct {
	Company string `json:"Company"`
	CIDR    int    `json:"cidr"`
}

func (r IPReport) rating(ip string) rating {
	result := rating{IP: ip, Score: r.Score, Cats: map[string]int{}, Descriptions: map[string]string{}, Geo: geo{r.Country, r.CountryCode}}
	for name, percent := range r.Categories {
		spelled := strings.Replace(name, "Anonymisation", "Anonymization", 1)
		result.Cats[spelled] = percent
		if description := categoryDescriptions[name]; description != "" && r.Subnet != "" {
			result.Descriptions[spelled] = description
		}
	}
	switch {
	case r.Subnet == "":
	case len(r.Categories) > 0:
		result.Reason, result.ReasonDescription = "Sensor data", "Sensors saw this address take part in the activity."
	default:
		result.Reason, result.ReasonDescription = "Regional Internet Registry", "A registry published where this block is used."
	}
	return result
}

// registration is the entry for the block that an address lies in, if the report names one.
func (s *Server) registration(r IPReport) []rating {
	block, err := netip.ParsePrefix(r.Subnet)
	if err != nil {
		return []rating{}
	}
	entry := IPReport{Score: 1, Country: r.Country, CountryCode: r.CountryCode, Subnet: r.Subnet}.rating(block.Addr().StringExpanded())
	entry.Subnet, entry.Created = r.Subnet, withMillis(s.ago(900*day))
	if r.ASN != 0 {
		number := strconv.Itoa(r.ASN)
		entry.ASNs = map[string]announcer{number: {"Example Network " + number, block.Bits()}}
	}
	return []rating{entry}
}

// history is the block's registration, then for a bad address a listing that was withdrawn and the present one.
func (s *Server) history(addr netip.Addr, r IPReport) []rating {
	entries := s.registration(r)
	if len(entries) == 0 {
		return entries
	}
	entries[0].IP, entries[0].Subnet = r.Subnet, ""
	if len(r.Categories) == 0 {
		return entries
	}
	host := netip.PrefixFrom(addr, addr.BitLen()).String()
	withdrawn, present := IPReport{Score: 4.3, Categories: map[string]int{Spam: 43}, Subnet: r.Subnet}.rating(host), r.rating(host)
	withdrawn.Created, withdrawn.Deleted, withdrawn.ReasonRemoved = withoutMillis(s.ago(200*day)), true, true
	present.Created = withMillis(s.ago(2 * day))
	return append(entries, withdrawn, present)
}

func (s *Server) getIPReport(addr netip.Addr, r IPReport) response {
	return ok(struct {
		rating
		Subnets []rating `json:"subnets"`
		History []rating `json:"history,omitempty"`
		Tags    []string `json:"tags"`
	}{r.rating(addr.StringExpanded()), s.registration(r), s.history(addr, r), []string{}}).costing(1)
}

func (s *Server) getIPHistory(addr netip.Addr, r IPReport) response {
	history := s.history(addr, r)
	return ok(struct {
		IP      string   `json:"ip"`
		History []rating `json:"history"`
	}{addr.StringExpanded(), history}).costing(len(history))
}

func (s *Server) getIPMalware(addr netip.Addr, _ IPReport) response {
	sightings := []sighting{}
	if addr.String() == BotnetIP {
		sightings = append(sightings, s.sighting("CnC", hexAddress(addr)), s.sighting("WEB", BotnetIP))
	}
	return ok(map[string][]sighting{"malware": sightings}).costing(len(sightings))
}

func getNetworks(c call) response {
	number := strings.TrimPrefix(c.args[0], "ASN")
	if _, err := strconv.ParseUint(number, 10, 32); err != nil {
		return badRequest("An ASN is written ASN<number>.")
	}
	networks, found := asnNetworks[number]
	if !found {
		return noData()
	}
	return ok(map[string][]string{"networks": networks}).costing(len(networks))
}
