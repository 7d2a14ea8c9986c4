package datasources

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/client/wire"
	"terraform-provider-threatintel/internal/indicator"
)

func vulnerability() datasource.DataSource {
	type entries struct {
		First client.Vulnerability `tfsdk:",inline"`

		All []client.Vulnerability `tfsdk:"vulnerabilities" doc:"Every entry for the CVE. The other results describe the first."`

		MaxRiskLevel wire.Number `tfsdk:"max_risk_level" doc:"Highest risk_level among the entries, or null if none has one."`
	}
	cve := text("cve", "Id such as `CVE-2021-44228`, in any letter case.", func(text string) (indicator.Key, error) {
		return indicator.ParseKey(indicator.Vulnerability, text)
	}).required()

	return declare(source[lookup[entries]]{
		name:        "vulnerability",
		description: "Reads what the service knows about a CVE." + outsideSpecification,
		arguments:   []declared{cve},
		fetch: func(ctx context.Context, r *read) (lookup[entries], error) {
			all, err := orEmpty(r.client.Vulnerabilities(ctx, cve.of(r).Value))
			if len(all) == 0 {
				return lookup[entries]{}, err
			}
			result := entries{First: all[0], All: all}
			for _, entry := range all {
				if entry.RiskLevel.Valid && entry.RiskLevel.Value >= result.MaxRiskLevel.Value {
					result.MaxRiskLevel = entry.RiskLevel
				}
			}
			return found(result, err)
		},
	})
}

func vulnerabilities() datasource.DataSource {
	type result struct {
		Found     bool                        `tfsdk:"found" doc:"Whether any entry matches."`
		Entries   []client.VulnerabilityEntry `tfsdk:"vulnerabilities" doc:"The entries, in the service's order."`
		Truncated bool                        `tfsdk:"truncated" doc:"Whether more entries exist beyond limit."`
	}
	query := text("query", "Text to search the entries for. The service sends 200 at a time, whatever `limit` is.", nonBlank)
	code := text("code", "A CVE, BID, VU# or RHSA code, such as `CVE-2021-44228`, in any letter case.", parseCode)
	bulletin := text("bulletin", "A Microsoft bulletin, such as `MS15-065`. Its entries have only a few fields.", parseCode)
	id := whole("xfdbid", "The service's number for one entry.", 1)
	from := instant("from", "Keeps only entries reported at or after this time.")
	to := instant("to", "Keeps only entries reported up to this time.")
	limit := limitOf("entries", 200)

	return declare(source[result]{
		name: "vulnerabilities",
		description: "Searches the service's database of flaws by one of `query`, `code`, `bulletin` and `xfdbid`. " +
			"With none it lists the newest. Each entry costs a record." + outsideSpecification,
		arguments: []declared{query, code, bulletin, id, from, to, limit},
		check:     allOf(atMostOneOf(query, code, bulletin, id), inOrder(from, to)),
		fetch: func(ctx context.Context, r *read) (result, error) {
			if from.of(r).After(r.client.Now()) {
				return result{}, from.refuse("Time window starts in the future", "Give an earlier from.")
			}
			hits, err := orEmpty(r.client.FindVulnerabilities(ctx, client.VulnerabilityQuery{
				Text: query.of(r), Code: code.of(r), Bulletin: bulletin.of(r), ID: id.of(r),
				Window: client.Window{From: from.of(r), To: to.of(r)}, Limit: limit.of(r),
			}))
			limit.warnIfCut(r, "vulnerabilities", hits.Truncated)
			return result{len(hits.Items) > 0, hits.Items, hits.Truncated}, err
		},
	})
}

func parseCode(text string) (string, error) { return client.ParseSegment(strings.ToUpper(text)) }
