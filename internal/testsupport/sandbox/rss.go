package sandbox

import (
	"encoding/xml"
	"slices"
	"time"
)

func (s *Server) rssRoutes() []route {
	return []route{
		{"GET", "/rss/all", s.rss("Threat intelligence reports", "threatanalysis", "malware", "osintadvisory", "industry", "threatgroup")},
		{"GET", "/rss/tar", s.rss("Threat analysis reports", "threatanalysis")},
		{"GET", "/rss/mal", s.rss("Malware analysis reports", "malware")},
		{"GET", "/rss/osint", s.rss("OSINT advisories", "osintadvisory")},
	}
}

const reportSite = "https://reports.example.com/"

type rssFeed struct {
	Version     string    `xml:"version,attr"`
	Title       string    `xml:"channel>title"`
	Link        string    `xml:"channel>link"`
	Description string    `xml:"channel>description"`
	Items       []rssItem `xml:"channel>item"`
}

type rssItem struct {
	Title       string `xml:"title"`
	Link        string `xml:"link"`
	GUID        string `xml:"guid"`
	Published   string `xml:"pubDate"`
	Description cdata  `xml:"description"`
}

type cdata struct {
	Text string `xml:",cdata"`
}

func (s *Server) rss(title string, reportTypes ...string) handler {
	return func(call) response {
		var reports []PremiumReport
		for _, reportType := range reportTypes {
			reports = append(reports, s.premiumReports[reportType]...)
		}
		slices.SortStableFunc(reports, newestReportFirst)
		items := mapped(reports, func(r PremiumReport) rssItem {
			published := r.Created.In(time.FixedZone("GMT", 0)).Format(time.RFC1123)
			return rssItem{r.Name, reportSite + r.id(), reportSite + r.id(), published, cdata{r.Description}}
		})
		return xmlResponse("application/rss+xml", xml.Name{Local: "rss"}, rssFeed{"2.0", title, reportSite, title, items})
	}
}
