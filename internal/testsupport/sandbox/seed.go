package sandbox

import (
	"net/netip"
	"time"
)

// The seeded collections.
const (
	// PrivateCollection is empty, private, writable, and has no TLP.
	PrivateCollection = "11111111111111111111111111111aaa"
	// SecondPrivateCollection is the same, with TLP_NOT_SPECIFIED.
	SecondPrivateCollection = "22222222222222222222222222222bbb"
	// PublicCollection is empty, public, writable and TLP_WHITE.
	PublicCollection = "33333333333333333333333333333ccc"
	// GreenCollection is empty, shared with GroupID, writable and TLP_GREEN.
	GreenCollection = "44444444444444444444444444444ddd"
	// ReadOnlyCollection is another owner's, shared with GroupID, and TLP_AMBER.
	ReadOnlyCollection = "55555555555555555555555555555eee"
	// PopulatedCollection is private and holds two uploads, five keys, and links to the public and read-only collections.
	PopulatedCollection = "66666666666666666666666666666fff"
	// GroupID is the group of GreenCollection and ReadOnlyCollection.
	GroupID = "77777777777777777777777777777abc"
	// AttachmentID is the upload notes.txt in PopulatedCollection.
	AttachmentID = "88888888888888888888888888888def"
)

// The seeded values to look up.
const (
	// BotnetIP scores 10, and has history and malware.
	BotnetIP = "203.0.113.10"
	// ScannerIP scores 7.1.
	ScannerIP = "198.51.100.23"
	// SpamIPv6 scores 6.9, and its report is sparse.
	SpamIPv6 = "2001:db8:bad::1"
	// CleanIP scores 1, and lies in ASN.
	CleanIP = "192.0.2.10"
	// UnknownIP has no report.
	UnknownIP = "192.0.2.254"
	// ASN announces 192.0.2.0/24 and 2001:db8:100::/48.
	ASN = 64500
	// MalwareMD5 is of high risk and has every origin.
	MalwareMD5 = "0123456789abcdef0123456789abcdef"
	// MalwareSHA1 is of medium risk, with an external family alone.
	MalwareSHA1 = "0123456789abcdef0123456789abcdef01234567"
	// MalwareSHA256 is known, with a null risk and a null family.
	MalwareSHA256 = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
	// MalwareFamily is the family of MalwareMD5.
	MalwareFamily = "examplebot"
	// AppName has a full profile.
	AppName = "example drive"
	// CleanHost has every kind of DNS record, and a URL report with a null score.
	CleanHost = "www.example.com"
	// BotnetHost has DNS and WHOIS records, and resolves to BotnetIP.
	BotnetHost = "c2.example.net"
	// BotnetURL scores 10.
	BotnetURL = "http://c2.example.net/gate.php"
	// CVE has a vulnerability record, made up for a made-up product.
	CVE = "CVE-2099-0001"
)

func (s *Server) seedCollections() {
	s.collections.byID = map[string]*casefile{}
	add := func(id string, collection Collection) *casefile {
		return s.collections.add(id, collection, s.ago(30*day-time.Duration(len(s.collections.all))*day))
	}
	add(PrivateCollection, Collection{Title: "Phishing campaign", Wiki: "Indicators from the invoice phishing campaign."})
	add(SecondPrivateCollection, Collection{Title: "Incident response", TLP: "TLP_NOT_SPECIFIED"})
	add(PublicCollection, Collection{
		Title: "Public advisories", Wiki: "Botnet and phishing indicators that anyone may use.",
		Public: true, TLP: "TLP_WHITE", Tags: []string{"advisory"},
	})
	add(GreenCollection, Collection{Title: "Sector exchange", Shared: true, Group: GroupID, TLP: "TLP_GREEN"})
	add(ReadOnlyCollection, Collection{
		Title: "Partner research", Wiki: "A partner's notes on botnet infrastructure.",
		OtherOwner: true, ReadOnly: true, Group: GroupID, TLP: "TLP_AMBER",
	})
	populated := add(PopulatedCollection, Collection{
		Title: "Examplebot botnet", Wiki: "Servers and samples of the Examplebot botnet.", Tags: []string{"botnet", "examplebot"},
	})
	populated.attach(Upload{"notes.txt", []byte("Examplebot calls home every ten minutes.\n")}, s.ago(3*day), true)
	populated.uploads[0].record.ID = AttachmentID
	servers := stixPackage("Examplebot servers", "", []Key{{"IP", "203.0.113.11"}})
	populated.attach(Upload{"servers.xml", []byte(servers)}, s.ago(2*day), true)
	populated.keys.write([]Key{{"IP", BotnetIP}, {"IP", SpamIPv6}, {"URL", BotnetURL}, {"MAL", "MD5:" + MalwareMD5}, {"VUL", CVE}}, false)
	s.link(populated, s.collections.must(PublicCollection))
	s.link(populated, s.collections.must(ReadOnlyCollection))
}

func (s *Server) seedIPReports() {
	s.ipReports = ipReportStore{}
	for ip, report := range map[string]IPReport{
		BotnetIP:           {10, map[string]int{Botnet: 100, Malware: 71}, "Netherlands", "NL", "203.0.113.0/24", 64511},
		"203.0.113.11":     {8.6, map[string]int{Botnet: 86}, "Netherlands", "NL", "203.0.113.0/24", 64511},
		ScannerIP:          {7.1, map[string]int{Scanning: 71, Anonymisation: 57}, "United States", "US", "198.51.100.0/24", 64501},
		SpamIPv6:           {Score: 6.9, Categories: map[string]int{Spam: 69}},
		CleanIP:            {1, nil, "Australia", "AU", "192.0.2.0/24", ASN},
		"192.0.2.1":        {1, nil, "Australia", "AU", "192.0.2.0/24", ASN},
		"2001:db8:100::10": {1, nil, "Australia", "AU", "2001:db8:100::/48", ASN},
	} {
		s.ipReports[netip.MustParseAddr(ip)] = report
	}
}

var asnNetworks = map[string][]string{
	"64500": {"192.0.2.0/24", "2001:0db8:0100:0000:0000:0000:0000:0000/48"},
	"64501": {"198.51.100.0/24"},
	"64511": {"203.0.113.0/25", "203.0.113.128/25", "2001:db8:bad::/48"},
}

// run gives n consecutive addresses one score.
func run(first string, n int, score float64) []IPRow {
	return mapped(Addresses(first, n), func(ip string) IPRow { return IPRow{IP: ip, Score: score} })
}

func (s *Server) seedCategories() {
	s.categories, s.lastPullID = map[string]*category{}, s.started.Unix()
	for name, runs := range map[string][][]IPRow{
		Botnet: {
			run("203.0.113.8", 3, 10), run("203.0.113.11", 5, 8.6), run("203.0.113.77", 1, 4.3), run("2001:db8:bad::10", 4, 10),
		},
		Malware:       {run("203.0.113.10", 1, 7.1), run("203.0.113.64", 4, 8.6), run("2001:db8:bad::20", 2, 8.6)},
		Scanning:      {run("198.51.100.16", 16, 7.1), run("198.51.100.99", 1, 2.9)},
		Spam:          {run("198.51.100.128", 4, 8.6), run(SpamIPv6, 1, 6.9)},
		Anonymisation: {run(ScannerIP, 1, 5.7), run("198.51.100.200", 2, 8.6)},
		Bots:          {run("203.0.113.128", 8, 7.1), run("2001:db8:bad::30", 1, 7.1)},
		Dynamic:       {run("198.51.100.240", 4, 1)},
		Mining:        {run("203.0.113.200", 2, 5.7)},
	} {
		cat := &category{}
		for _, rows := range runs {
			for _, row := range rows {
				row.Created = s.ago(time.Duration(len(cat.current)+1) * 30 * time.Minute)
				cat.current = append(cat.current, row)
			}
		}
		cat.expirePulls()
		cat.addToFeed(cat.current)
		s.categories[name] = cat
	}
}

func (s *Server) seedEvents() {
	s.tokens = map[string]token{}
	levels := []string{"LOW", "LOW", "MEDIUM", "LOW", "HIGH", "MEDIUM"}
	applications := []string{"Payroll", "Customer portal"}
	events := make([]Event, 18)
	for i := range events {
		// Twelve lie in the last day, and six in the days before. Each three share a millisecond.
		age := time.Duration(i/3)*5*time.Hour + 10*time.Minute
		if i >= 12 {
			age += 2 * day
		}
		events[i] = Event{Time: s.ago(age), RiskLevel: levels[i%len(levels)], ApplicationName: applications[i%len(applications)]}
	}
	s.addEvents(events)
}

func (s *Server) seedPublications() {
	s.earlyWarnings = []EarlyWarning{
		{"login-portal.example.net", s.ago(time.Hour)},
		{"invoice-update.example.org", s.ago(5 * time.Hour)},
		{BotnetHost, s.ago(3 * day)},
	}
	s.premiumReports = map[string][]PremiumReport{
		"threatanalysis": {
			{"Invoice phishing & its hosting", "How one campaign rotates its landing pages.", s.ago(day)},
			{"Scanning before intrusion", "What probes say about the attack to come.", s.ago(12 * day)},
		},
		"osintadvisory": {{CVE + " is being exploited", "Public reports of attacks on Example Server.", s.ago(2 * day)}},
		"malware":       {{"Examplebot analysis", "The bot's protocol and persistence.", s.ago(3 * day)}},
		"industry":      {{"Finance sector profile", "Threats that banks met this year.", s.ago(20 * day)}},
		"threatgroup":   {{"Example Group profile", "The operators of Examplebot.", s.ago(40 * day)}},
	}
}

// seedTAXII gives each collection three blocks of one indicator, aged 48, 12 and 1 hours.
func (s *Server) seedTAXII() {
	s.taxii = taxiiStore{blocks: map[string][]TAXIIBlock{}, results: map[string]pollResult{}}
	ages := []time.Duration{2 * day, 12 * time.Hour, time.Hour}
	urls := func(feed string) []string {
		return []string{feed + ".example.net", "http://" + feed + ".example.org/a?b=1&c=2", "https://" + feed + ".example.org/Login"}
	}
	add := func(name, keyType string, values []string) {
		for i, age := range ages {
			s.taxii.blocks[name] = append(s.taxii.blocks[name], TAXIIBlock{Time: s.ago(age), Keys: []Key{{keyType, values[i]}}})
		}
	}
	for feed, first := range map[string][2]string{
		"c2server":     {"203.0.113.8", "2001:db8:bad::10"},
		"bots":         {"203.0.113.128", "2001:db8:bad::30"},
		"anonsvcs":     {"198.51.100.200", "2001:db8:bad::40"},
		"cryptomining": {"203.0.113.200", "2001:db8:bad::50"},
		"scanning":     {"198.51.100.16", "2001:db8:bad::60"},
		"mw":           {"203.0.113.64", "2001:db8:bad::20"},
		"benign":       {CleanIP, "2001:db8:100::10"},
	} {
		add("ti."+feed+".ipv4", "IP", Addresses(first[0], len(ages)))
		add("ti."+feed+".ipv6", "IP", Addresses(first[1], len(ages)))
	}
	for _, feed := range []string{"c2server", "phishing", "anonsvcs", "cryptomining", "ew", "mw", "benign"} {
		add("ti."+feed+".url", "URL", urls(feed))
	}
	add("ti.topact.url.10k", "URL", urls("topact"))
}
