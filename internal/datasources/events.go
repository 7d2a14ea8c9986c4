package datasources

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-threatintel/internal/client"
)

const day = 24 * time.Hour

var (
	eventsFrom = instant("from", "Start of the window. Default 24 hours before its end.")
	eventsTo   = instant("to", "End of the window. Default now.")
	eventsLast = text("last", "Length of a window that ends now, such as `90m`, `24h` or `7d`, in place of `from` and `to`. Default `24h`.", parseSpan).or(day)
)

type eventsResult struct {
	Events            []client.Event `tfsdk:"events" doc:"The events, newest first. They hold no user name or address."`
	Total             int            `tfsdk:"total" doc:"Number of events returned, or with include_events = false, in the whole window."`
	CountsByRiskLevel map[string]int `tfsdk:"counts_by_risk_level" doc:"Those events by level. It always has LOW, MEDIUM, HIGH and each level asked for."`
	Truncated         bool           `tfsdk:"truncated" doc:"Whether more events exist beyond limit. The counts then cover only those returned."`
	ReportURL         string         `tfsdk:"report_url" doc:"Address of the console's report for the same window."`
}

func adaptiveRiskEvents() datasource.DataSource {
	levels := texts("risk_levels", "Keeps only events of these levels, such as `HIGH`. Any value is taken, and upper-cased. Empty means all.", parseRiskLevel)
	application := text("application_name", "Keeps only events of the application with this name, in any letter case. The others are still read.", nonBlank)
	limit := limitOf("events", 10000)
	include := flag("include_events", "If false, no event is stored, and the counts cover the whole window whatever `limit` is. Default true.").or(true)

	return declare(source[eventsResult]{
		name:        "adaptive_risk_events",
		description: "Reads and counts the identity service's adaptive access events in a time window. It needs `idp_url` and an API client.",
		arguments:   []declared{eventsFrom, eventsTo, eventsLast, levels, application, limit, include},
		check:       checkEventWindow,
		fetch: func(ctx context.Context, r *read) (eventsResult, error) {
			from, to, err := eventWindow(r)
			if err != nil {
				return eventsResult{}, err
			}
			events, err := r.client.Events(ctx, client.EventQuery{
				From: from, To: to, RiskLevels: slices.Compact(slices.Sorted(slices.Values(levels.of(r)))),
				ApplicationName: application.of(r), Limit: limit.of(r), CountOnly: !include.of(r),
			})
			limit.warnIfCut(r, "events", events.Truncated)

			counts := map[string]int{"LOW": 0, "MEDIUM": 0, "HIGH": 0}
			for _, level := range levels.of(r) {
				counts[level] = 0
			}
			maps.Copy(counts, events.ByRiskLevel)
			return eventsResult{
				Events: events.Items, Total: events.Total, CountsByRiskLevel: counts,
				Truncated: events.Truncated, ReportURL: r.client.EventReportURL(from, to),
			}, err
		},
	})
}

func checkEventWindow(r *read) error {
	if eventsLast.given(r) && (eventsFrom.given(r) || eventsTo.given(r)) {
		return eventsLast.refuse("Conflicting time window", "Give either last, or from and to.")
	}
	return inOrder(eventsFrom, eventsTo)(r)
}

func eventWindow(r *read) (from, to time.Time, err error) {
	to = eventsTo.or(r.client.Now()).of(r)
	from = eventsFrom.or(to.Add(-eventsLast.of(r))).of(r)
	if from.After(to) {
		err = eventsFrom.refuse("Time window starts in the future", "Give an earlier from, or set to as well.")
	}
	return from, to, err
}

func parseRiskLevel(text string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return "", errors.New("give a level, such as HIGH")
	}
	return strings.ToUpper(strings.TrimSpace(text)), nil
}

var leadingDays = regexp.MustCompile(`^(\d{1,4})d`)

// parseSpan is time.ParseDuration with days.
func parseSpan(text string) (time.Duration, error) {
	rest, days := strings.ToLower(strings.TrimSpace(text)), 0
	if match := leadingDays.FindStringSubmatch(rest); match != nil {
		days, _ = strconv.Atoi(match[1])
		rest = "0s" + rest[len(match[0]):]
	}
	span, err := time.ParseDuration(rest)
	if span += time.Duration(days) * day; err != nil || span <= 0 {
		return 0, fmt.Errorf("%q is not a length of time; give a positive number with its unit, such as 90m, 24h or 7d", text)
	}
	return span, nil
}
