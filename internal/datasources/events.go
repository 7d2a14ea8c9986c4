package datasources

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
)

var (
	eventsLevels = texts("risk_levels", "Keeps only events of these levels, such as `HIGH`. Any value is taken, and upper-cased. "+
		"Empty means all.", parseRiskLevel)
	eventsApplication = text("application_name", "Keeps only events of the application with this name, in any letter case. "+
		"The others are still read.", nonBlank)
	eventsLimit   = limitOf("events", 10000)
	eventsInclude = flag("include_events", "Whether to store the events, or only count them. Default true, but false with `group_by`.")
	eventsGroupBy = texts("group_by", "Names of an event's fields, such as `application_name` and `risk_level`, by which to count "+
		"the whole window in `groups`.", oneOf(client.EventFields...))
	eventsIdentities = flag("include_identities", "Whether events and `group_by` also have `origin`, `username` and `userid`. "+
		"These are personal data, and are then stored in the state. Default false.")
)

type eventsResult struct {
	Events    []client.Event      `tfsdk:"events" doc:"The events, newest first."`
	Groups    []client.EventGroup `tfsdk:"groups" doc:"Counts by the fields in group_by, largest first, over the whole window."`
	Total     int                 `tfsdk:"total" doc:"Number of events in the whole window, whatever limit is."`
	Counts    map[string]int      `tfsdk:"counts_by_risk_level" doc:"Those by level, always with LOW, MEDIUM, HIGH and any asked for."`
	Truncated bool                `tfsdk:"truncated" doc:"Whether limit left some out of events. The counts include them."`
	ReportURL string              `tfsdk:"report_url" doc:"Address of the console's report for the same window."`
}

func adaptiveRiskEvents() datasource.DataSource {
	return declare(source[eventsResult]{
		name: "adaptive_risk_events",
		description: "Reads and counts the identity service's adaptive access events in a time window. " +
			"It always reads the whole window, and each event counts towards `max_records`. It needs `idp_url` and an API client.",
		arguments: []declared{
			eventsFrom, eventsTo, eventsLast, eventsLevels, eventsApplication, eventsLimit, eventsInclude, eventsGroupBy, eventsIdentities,
		},
		check: allOf(checkEventWindow, checkEventIdentities),
		fetch: func(ctx context.Context, r *read) (eventsResult, error) {
			query, err := eventQuery(r)
			if err != nil {
				return eventsResult{}, err
			}
			events, err := r.client.Events(ctx, query)
			if err != nil {
				return eventsResult{}, err
			}
			eventsLimit.warnIfCut(r, "events", events.Truncated)
			warnOfLikelyTypos(r, query, events)

			counts := map[string]int{"LOW": 0, "MEDIUM": 0, "HIGH": 0}
			for _, level := range query.RiskLevels {
				counts[level] = 0
			}
			maps.Copy(counts, events.ByRiskLevel)
			return eventsResult{
				Events: events.Items, Groups: events.Groups, Total: events.Total, Counts: counts,
				Truncated: events.Truncated, ReportURL: r.client.EventReportURL(query.From, query.To),
			}, nil
		},
	})
}

func eventQuery(r *read) (client.EventQuery, error) {
	from, to, err := eventWindow(r)
	grouped := len(eventsGroupBy.of(r)) > 0
	query := client.EventQuery{
		From: from, To: to, RiskLevels: slices.Compact(slices.Sorted(slices.Values(eventsLevels.of(r)))),
		ApplicationName: eventsApplication.of(r), GroupBy: eventsGroupBy.of(r), Identities: eventsIdentities.of(r),
	}
	if eventsInclude.or(!grouped).of(r) {
		query.Limit = eventsLimit.of(r)
	}
	return query, err
}

func checkEventIdentities(r *read) error {
	for _, name := range eventsGroupBy.of(r) {
		if slices.Contains(client.IdentityFields, name) && !eventsIdentities.of(r) {
			return eventsGroupBy.refuse("Grouping by personal data",
				"Grouping by %s stores personal data in the state. If that is meant, set include_identities = true.", name)
		}
	}
	return nil
}

// familiarLevels are the console's four. How the service spells the last is not known.
var familiarLevels = []string{"LOW", "MEDIUM", "HIGH", "VERY_HIGH", "VERY HIGH", "VERYHIGH"}

// maxApplicationsNamed is generous, since the user looks for the right spelling among them.
const maxApplicationsNamed = 50

// warnOfLikelyTypos keeps a mistyped filter from passing for a quiet day.
func warnOfLikelyTypos(r *read, query client.EventQuery, events client.Events) {
	for _, level := range query.RiskLevels {
		if events.ByRiskLevel[level] == 0 && !slices.Contains(familiarLevels, level) {
			r.warn(fmt.Sprintf("Unfamiliar risk level %q", level), "No event has this level, so check its spelling in risk_levels. "+
				"The known ones are LOW, MEDIUM and HIGH. Without risk_levels, counts_by_risk_level shows every level in use.")
		}
	}
	var others []string
	for _, name := range slices.Sorted(maps.Keys(events.Applications)) {
		if query.ApplicationName == "" || strings.EqualFold(name, query.ApplicationName) {
			return
		}
		others = append(others, fmt.Sprintf("%q", name))
	}
	if len(others) > 0 {
		r.warn(fmt.Sprintf("No events of the application %q", query.ApplicationName),
			"Check the spelling of application_name. The events that were read are of "+
				diagnose.ListedUpTo(maxApplicationsNamed, others, ", ")+".")
	}
}

func parseRiskLevel(text string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return "", errors.New("give a level, such as HIGH")
	}
	return strings.ToUpper(strings.TrimSpace(text)), nil
}
