package main

import (
	"errors"
	"fmt"
	"time"

	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

const groupedEventsLimitMB = 120

func groupedEventScenario(scaled func(int) int) scenario {
	grouped := groupEvents(scaled(100_000))
	return scenario{workloads: []*workload{grouped}, targets: []target{under(grouped, "MB in the provider", peakMB, groupedEventsLimitMB)}}
}

// groupEvents spreads the events over 20 applications and 3 levels.
func groupEvents(count int) *workload {
	const applications, levels = 20, 3
	type result struct {
		Groups []struct{ Count int }
		Events []struct{}
	}
	return &workload{
		title: fmt.Sprintf("Plan %s events, grouped", short(count)), provider: ours, command: plan,
		arrange: func(t *trial) error {
			events := sandbox.GenerateEvents(count, time.Now().Add(-time.Minute))
			for i := range events {
				events[i].ApplicationName = fmt.Sprint("Application ", i%applications)
			}
			t.SetEvents(events)
			return t.configure(`data "threatintel_adaptive_risk_events" "all" { group_by = ["application_name", "risk_level"] }`)
		},
		verify: eachInstance(func(_ *trial, all []result) error {
			counted := 0
			for _, group := range all[0].Groups {
				counted += group.Count
			}
			return errors.Join(
				expect("events counted", counted, count),
				expect("groups", len(all[0].Groups), min(count, applications*levels)),
				expect("events kept", len(all[0].Events), 0))
		}),
	}
}
