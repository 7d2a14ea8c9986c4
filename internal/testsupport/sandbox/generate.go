package sandbox

import (
	"net/netip"
	"strconv"
	"time"
)

// Addresses returns n consecutive addresses from first on.
func Addresses(first string, n int) []string {
	addr := netip.MustParseAddr(first)
	addresses := make([]string, n)
	for i := range addresses {
		addresses[i], addr = addr.String(), addr.Next()
	}
	return addresses
}

// GenerateIPRows returns n rows from first on, scored 5 to 10, in runs of four with gaps of one, so that some merge and
// most do not. Start at 198.18.0.0 for up to 100,000 rows, at 240.0.0.0 for more, or at 2001:db8::.
func GenerateIPRows(first string, n int) []IPRow {
	addr := netip.MustParseAddr(first)
	rows := make([]IPRow, n)
	for i := range rows {
		rows[i], addr = IPRow{IP: addr.String(), Score: float64(50+i/4%51) / 10}, addr.Next()
		if i%4 == 3 {
			addr = addr.Next()
		}
	}
	return rows
}

// GeneratedIPReport is the report that Options.GenerateIPReports serves: its score is 1 plus the last byte modulo 10.
func GeneratedIPReport(addr netip.Addr) IPReport {
	score := 1 + int(addr.As16()[15])%10
	report := IPReport{Score: float64(score), Country: "United States", CountryCode: "US"}
	if score > 1 {
		report.Categories = map[string]int{Scanning: 10 * score}
	}
	return report
}

// GenerateEvents returns n events going back from newest, seven to a millisecond, LOW, MEDIUM and HIGH in turn.
func GenerateEvents(n int, newest time.Time) []Event {
	levels := []string{"LOW", "MEDIUM", "HIGH"}
	events := make([]Event, n)
	for i := range events {
		events[i] = Event{Time: newest.Add(-time.Duration(i/7) * time.Millisecond), RiskLevel: levels[i%len(levels)]}
	}
	return events
}

// GenerateEarlyWarnings returns n warnings for host-0.example.net and on, a second apart going back from newest.
func GenerateEarlyWarnings(n int, newest time.Time) []EarlyWarning {
	warnings := make([]EarlyWarning, n)
	for i := range warnings {
		warnings[i] = EarlyWarning{"host-" + strconv.Itoa(i) + ".example.net", newest.Add(-time.Duration(i) * time.Second)}
	}
	return warnings
}

// GeneratePremiumReports returns n reports named "Report 0" and on, an hour apart going back from newest.
func GeneratePremiumReports(n int, newest time.Time) []PremiumReport {
	reports := make([]PremiumReport, n)
	for i := range reports {
		reports[i] = PremiumReport{"Report " + strconv.Itoa(i), "A generated report.", newest.Add(-time.Duration(i) * time.Hour)}
	}
	return reports
}
