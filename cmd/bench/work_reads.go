package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"path"
	"strings"
	"time"

	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// addressList is the HCL for the addresses that writeAddresses saves.
const addressList = `split("\n", file("addresses.txt"))`

func (t *trial) writeAddresses(count int) error {
	return t.write("addresses.txt", []byte(strings.Join(sandbox.Addresses("198.18.0.0", count), "\n")))
}

type ipReport struct{ Score float64 }

func checkReports(reports map[string]ipReport, count int) error {
	right := 0
	for _, ip := range sandbox.Addresses("198.18.0.0", count) {
		if reports[ip].Score == sandbox.GeneratedIPReport(netip.MustParseAddr(ip)).Score {
			right++
		}
	}
	return expect("right scores", right, count)
}

func lookupTitle(count int) string {
	return fmt.Sprintf("Plan %s lookups at %s", short(count), remoteLatency)
}

func bulkLookups(count int) *workload {
	return &workload{
		title: lookupTitle(count), provider: ours, latency: remoteLatency, command: plan,
		arrange: func(t *trial) error {
			return errors.Join(t.writeAddresses(count), t.configure(`data "threatintel_ip_reports" "all" { ips = %s }`, addressList))
		},
		verify: eachInstance(func(_ *trial, all []struct{ Reports map[string]ipReport }) error {
			return checkReports(all[0].Reports, count)
		}),
	}
}

func httpLookups(count int) *workload {
	type answer struct {
		URL  string
		Body string `json:"response_body"`
	}
	return &workload{
		title: lookupTitle(count), provider: httpPeer, latency: remoteLatency, command: plan,
		arrange: func(t *trial) error {
			return errors.Join(t.writeAddresses(count), t.configure(`
				locals { authority = file(%q) }
				data "http" "each" {
				  for_each        = toset(%s)
				  url             = "%s/ipr/${each.key}"
				  ca_cert_pem     = local.authority
				  request_headers = { Authorization = "Basic ${base64encode("%s:%s")}" }
				}`, t.CAFile, addressList, t.BaseURL, sandbox.APIKey, sandbox.APIPassword))
		},
		verify: eachInstance(func(_ *trial, answers []answer) error {
			reports := map[string]ipReport{}
			for _, a := range answers {
				var report ipReport
				if err := json.Unmarshal([]byte(a.Body), &report); err != nil {
					return err
				}
				reports[path.Base(a.URL)] = report
			}
			return checkReports(reports, count)
		}),
	}
}

func readEvents(count int, keep bool) *workload {
	type result struct {
		Total  int
		Events []struct{ ID string }
	}
	title, kept := "Plan %s events", count
	if !keep {
		title, kept = "Plan %s events, counts only", 0
	}
	return &workload{
		title: fmt.Sprintf(title, short(count)), provider: ours, command: plan,
		arrange: func(t *trial) error {
			t.SetEvents(sandbox.GenerateEvents(count, time.Now().Add(-time.Minute)))
			return t.configure(`data "threatintel_adaptive_risk_events" "all" {
				  limit          = %d
				  include_events = %t
				}`, count, keep)
		},
		verify: eachInstance(func(_ *trial, all []result) error {
			ids := map[string]bool{}
			for _, event := range all[0].Events {
				ids[event.ID] = true
			}
			return errors.Join(expect("events counted", all[0].Total, count), expect("distinct events kept", len(ids), kept))
		}),
	}
}
