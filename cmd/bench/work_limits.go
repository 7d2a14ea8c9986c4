package main

import (
	"errors"
	"fmt"
	"strings"

	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func uploadScenario(scaled func(int) int) scenario {
	many := uploads(scaled(200), scaled(5000))
	return scenario{workloads: []*workload{many}, targets: []target{under(many, "records", records, 20_000)}}
}

func largeCollectionScenario(scaled func(int) int) scenario {
	keys, upload := applyKeys(scaled(1_000_000)), uploads(1, scaled(1_000_000))
	return scenario{workloads: []*workload{keys, upload}, targets: []target{
		under(keys, "MB in the provider", peakMB, memoryLimitMB),
		under(upload, "CPU seconds in the provider", providerCPU, 5),
	}}
}

func bombScenario(scaled func(int) int) scenario {
	lookups := bombed("Plan 32 lookups, each answered with a gzip bomb", "threatintel_ip_reports",
		`ips = [for i in range(32) : cidrhost("198.18.0.0/24", i)]`,
		sandbox.Fault{Body: `{"ip": "`, Repeat: "A", Times: max(scaled(300<<20), 5<<20), End: `"}`})
	rows := bombed("Plan a feed that is answered with 10 million empty rows", "threatintel_ip_feed", `category = "Spam"`,
		sandbox.Fault{Body: `{"rows": [`, Repeat: "{},", Times: 10_000_000, End: "{}]}"})
	return scenario{workloads: []*workload{lookups, rows}, targets: []target{
		under(lookups, "MB in the provider", peakMB, 300),
		under(rows, "MB in the provider", peakMB, 300),
	}}
}

func applyKeys(count int) *workload {
	return &workload{
		title: fmt.Sprintf("Apply %s keys in sources", short(count)), provider: ours, command: apply,
		arrange: func(t *trial) error {
			return errors.Join(t.write("keys.txt", mixedKeys(count)), t.configure(`resource "threatintel_collection_reports" "all" {
				  collection_id = %q
				  sources       = ["keys.txt"]
				}`, sandbox.PrivateCollection))
		},
		verify: func(t *trial, _ []byte) error { return t.checkKeys(count) },
	}
}

func uploads(count, keys int) *workload {
	type result struct {
		AttachmentID string `json:"attachment_id"`
	}
	return &workload{
		title:    fmt.Sprintf("Apply small uploads, %s into a collection of %s keys", short(count), short(keys)),
		provider: ours, command: apply,
		arrange: func(t *trial) error {
			held := make([]sandbox.Key, keys)
			for i, ip := range sandbox.Addresses("240.0.0.0", keys) {
				held[i] = sandbox.Key{Type: "IP", Value: ip}
			}
			t.AddKeys(sandbox.PrivateCollection, held...)
			err := t.configure(`resource "threatintel_collection_stix" "each" {
				  count         = %d
				  collection_id = %q
				  source        = "${count.index}.xml"
				}`, count, sandbox.PrivateCollection)
			for i, ip := range sandbox.Addresses("241.0.0.0", count) {
				err = errors.Join(err, t.write(fmt.Sprint(i, ".xml"), fmt.Appendf(nil, stixStart+stixObservable+stixEnd, ip)))
			}
			return err
		},
		verify: eachInstance(func(t *trial, all []result) error {
			ids := map[string]bool{"": true}
			for _, upload := range all {
				ids[upload.AttachmentID] = true
			}
			return errors.Join(expect("uploads", len(t.Uploads(sandbox.PrivateCollection)), count),
				expect("attachment ids", len(ids)-1, count))
		}),
	}
}

// bombed reads within a check block, where the error that it must end in does not fail the plan.
func bombed(title, kind, arguments string, bomb sandbox.Fault) *workload {
	return &workload{
		title: title, provider: ours, command: plan,
		arrange: func(t *trial) error {
			t.Inject(func(sandbox.Request) *sandbox.Fault { return &bomb })
			return t.configure(`check "bomb" {
				  data %q "read" {
				    %s
				  }
				  assert {
				    condition     = data.%[1]s.read != null
				    error_message = "Never shown."
				  }
				}`, kind, arguments)
		},
		verify: func(t *trial, _ []byte) error {
			if printed := strings.Join(strings.Fields(t.printed.String()), " "); !strings.Contains(printed, "than the limit of") {
				return fmt.Errorf("wrong result: the read did not stop at a limit:\n%s", &t.printed)
			}
			return nil
		},
	}
}
