package sandbox

import (
	"encoding/json"
	"slices"
	"time"
)

const (
	// UserName is the account's user. It is in the profile and in every report's tags, so that a test can look for it in the state.
	UserName = "Sandbox Analyst"
	// GreenMarking is STIX 2's well-known id of TLP:GREEN.
	GreenMarking = "marking-definition--34098fce-860f-48ae-8e50-ebd3cc5e41da"
	// AmberMarking is that of TLP:AMBER.
	AmberMarking = "marking-definition--f88d31f6-486f-44da-b317-01333bde0b82"
)

// Indicator is a STIX 2 indicator. Only Pattern is needed; equal patterns are versions of one object.
type Indicator struct {
	Pattern              string
	Modified, ValidUntil time.Time
	Marking              string
	Revoked              bool
}

// JSON writes the indicator as STIX 2.1.
func (i Indicator) JSON() json.RawMessage {
	created := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	object := map[string]any{
		"type": "indicator", "spec_version": "2.1", "id": "indicator--" + madeUUID(i.Pattern), "pattern": i.Pattern, "pattern_type": "stix",
		"created": withMillis(created), "modified": withMillis(created), "valid_from": withMillis(created),
	}
	if !i.Modified.IsZero() {
		object["modified"] = withMillis(i.Modified)
	}
	if !i.ValidUntil.IsZero() {
		object["valid_until"] = withMillis(i.ValidUntil)
	}
	if i.Marking != "" {
		object["object_marking_refs"] = []string{i.Marking}
	}
	if i.Revoked {
		object["revoked"] = true
	}
	return ok(object).body
}

type stixBundle struct {
	Type    string            `json:"type"`
	ID      string            `json:"id"`
	Objects []json.RawMessage `json:"objects,omitempty"`
}

func bundleOf(objects ...json.RawMessage) response {
	return ok(stixBundle{"bundle", "bundle--" + madeUUID(string(ok(objects).body)), objects})
}

func (s *Server) bundleRoutes() []route {
	routes := []route{{"GET", "/stix/v2/export/*/*/*", exportObject}, {"GET", "/stix/v2/export/*/*/*/*", exportObject}}
	if !s.options.Quirks.OlderReportPaths {
		anyReport := s.getReport("threatanalysis", "osintadvisory", "malware", "industry", "threatgroup")
		return append(routes, route{"GET", "/report/details/*", anyReport})
	}
	return append(routes,
		route{"GET", "/threat_groups/*", s.getReport("threatgroup")},
		route{"GET", "/industries/*", s.getReport("industry")},
		route{"GET", "/malware_analysis/*", s.getReport("malware")})
}

func (s *Server) getReport(types ...string) handler {
	return func(c call) response {
		for _, reportType := range types {
			reports := s.premiumReports[reportType]
			if i := slices.IndexFunc(reports, func(r PremiumReport) bool { return r.id() == c.args[0] }); i >= 0 {
				return reports[i].bundle().costing(1)
			}
		}
		return noData()
	}
}

func (r PremiumReport) bundle() response {
	created := withMillis(r.Created)
	return bundleOf(
		Indicator{Pattern: "[ipv4-addr:value = '" + BotnetIP + "']", Marking: GreenMarking}.JSON(),
		Indicator{Pattern: "[file:hashes.MD5 = '" + MalwareMD5 + "']"}.JSON(),
		ok(map[string]any{
			"type": "report", "id": "report--" + madeUUID(r.id()), "name": r.Name, "labels": []string{"threat-report"},
			"created": created, "modified": created, "published": created,
			"x_com_ibm_short_description": r.Description, "x_com_ibm_html_content": "<p>" + escaped(r.Description) + "</p>",
			"x_com_ibm_tags": []map[string]string{{"tag": MalwareFamily, "user": UserName}},
		}).body)
}

// exportObject knows BotnetIP under the type "ip", a name that is made up. Its full report adds BotnetURL.
func exportObject(c call) response {
	version, last := c.args[:len(c.args)-3], c.args[len(c.args)-3:]
	object, objectType, full := last[0], last[1], last[2]
	switch {
	case len(version) == 1 && version[0] != "2.0" && version[0] != "2.1", full != "true" && full != "false":
		return badRequest("The version must be 2.0 or 2.1, and fullReport true or false.")
	case object != BotnetIP || objectType != "ip":
		return noData()
	}
	objects := []json.RawMessage{Indicator{Pattern: "[ipv4-addr:value = '" + BotnetIP + "']"}.JSON()}
	if full == "true" {
		objects = append(objects, Indicator{Pattern: "[url:value = '" + BotnetURL + "']"}.JSON())
	}
	return bundleOf(objects...).costing(1)
}
