package datasources_test

import (
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func TestAccEventGroupsAndIdentities(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{Quirks: sandbox.Quirks{EventPageSize: 2}})
	s.SetEvents([]sandbox.Event{{ApplicationName: "Wiki"}, {}, {}, {Data: map[string]string{"city": ""}}, {RiskLevel: "HIGH"}})
	w := s.Workspace(`
		data "threatintel_adaptive_risk_events" "grouped" { group_by = ["application_name", "city"] }
		data "threatintel_adaptive_risk_events" "both" {
		  group_by       = ["risk_level"]
		  include_events = true
		  limit          = 1
		}
		locals {
		  grouped = data.threatintel_adaptive_risk_events.grouped
		  both    = data.threatintel_adaptive_risk_events.both
		}
		output "grouped" {
		  value = [local.grouped.events, [for g in local.grouped.groups : [g.values.application_name, g.values.city, g.count]]]
		}
		output "both" { value = [length(local.both.events), local.both.truncated, local.both.total, local.both.groups[*].count] }`)
	w.Apply().Succeeds().NoWarnings()
	w.ExpectOutputs(map[string]string{
		"grouped": `[[],[["Payroll","Sydney",3],["Payroll","",1],["Wiki","Sydney",1]]]`, "both": `[1,true,5,[4,1]]`,
	})
	for _, personal := range []string{sandbox.EventUserName, sandbox.EventUserID, sandbox.EventOrigin} {
		if strings.Contains(w.Read("terraform.tfstate"), personal) {
			t.Errorf("the state holds %s", personal)
		}
	}

	w.Write("main.tf", `
		data "threatintel_adaptive_risk_events" "who" { include_identities = true }
		data "threatintel_adaptive_risk_events" "level" { risk_levels = ["HIHG"] }
		data "threatintel_adaptive_risk_events" "app" { application_name = "Payrol" }
		output "who" {
		  value = [for name in ["origin", "username", "userid"] : data.threatintel_adaptive_risk_events.who.events[0][name]]
		}`)
	s.SetEvents([]sandbox.Event{{}, {}, {}})
	s.SetQuirks(sandbox.Quirks{EventPageSize: 2, EventPaging: sandbox.EventPagesRunDry})
	w.Plan().Fails("counts 3 items and sent only 2", "allow_short_lists")
	w.Write("main.tf", s.Config(w.Read("main.tf"), "allow_short_lists = true"))
	w.Apply().Succeeds().Warns(`Unfamiliar risk level "HIHG"`).Warns(`"Payrol"`, `are of "Payroll"`)
	w.ExpectOutputs(map[string]string{"who": `["192.0.2.77","sandbox-user@example.com","user-0001"]`})
}
