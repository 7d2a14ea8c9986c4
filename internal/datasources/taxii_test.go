package datasources_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/samples"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// serveTAXII answers each message with the body under the first clue that the message holds.
func serveTAXII(s *acctest.Service, cluesAndBodies ...string) {
	s.Inject(func(r sandbox.Request) *sandbox.Fault {
		for i := 0; i < len(cluesAndBodies); i += 2 {
			if bytes.Contains(r.Body, []byte(cluesAndBodies[i])) {
				return &sandbox.Fault{Body: cluesAndBodies[i+1], Header: http.Header{"Content-Type": {"application/xml"}}}
			}
		}
		return nil
	})
}

func taxiiMessage(element, attributes, content string) string {
	return fmt.Sprintf(`<%s xmlns="http://taxii.mitre.org/messages/taxii_xml_binding-1.1" %s>%s</%[1]s>`, element, attributes, content)
}

func contentBlock(content string) string {
	return "<Content_Block><Content>" + content + "</Content></Content_Block>"
}

func polls(collections ...string) (config string) {
	for _, name := range collections {
		config += fmt.Sprintf("data \"threatintel_taxii_poll\" %q { collection = %[1]q }\n", name)
	}
	return config
}

func TestAccTAXIIRecordings(t *testing.T) {
	t.Parallel()
	sample := func(name string) string { return string(samples.Read(t, "taxii11/"+name+".xml")) }
	var expected map[string][]struct{ Value string }
	if err := json.Unmarshal(samples.Read(t, "expected-indicators.json"), &expected); err != nil {
		t.Fatal(err)
	}
	indicators := func(name string) string {
		var hashes []string
		for _, key := range expected["taxii11/"+name+".xml"] {
			hashes = append(hashes, acctest.Quote(key.Value))
		}
		return `{"ips":[],"urls":[],"vulnerabilities":[],"malware_hashes":[` + strings.Join(hashes, ",") + `]}`
	}
	s := acctest.Start(t, sandbox.Options{})
	serveTAXII(s, "<Discovery_Request", sample("discovery-response"), "<Collection_Information", sample("collection-information-response"),
		`"hash"`, sample("poll-response-hash"), `"empty"`, sample("poll-response-empty"),
		`result_id="1000#2000" result_part_number="2"`, sample("poll-response-part2"), `"parts"`, sample("poll-response-part1"),
		`"failure"`, sample("status-failure"), `"retry"`, sample("status-retry"), `"pending"`, sample("status-pending"))
	expectResults(t, s.Config(polls("hash", "empty", "parts")+`
		data "threatintel_taxii_services" "x" {}
		data "threatintel_taxii_collections" "x" {}`), results{
		"taxii_services.x": {
			"services.#": `3`, "services.0.content_bindings": `["urn:stix.mitre.org:xml:1.0"]`, "services.1.type": `"POLL"`,
			"services.1.available": `true`,
			"services.1.address":   `"http://taxiitest.mitre.org/services/poll"`, "services.1.message": `null`,
		},
		"taxii_collections.x": {
			"collections.0.name": `"collection2"`, "collections.0.type": `"DATA_SET"`, "collections.0.available": `null`,
			"collections.0.volume": `null`,
			"collections.1.type":   `"DATA_FEED"`, "collections.1.inbox_services.#": `2`, "collections.1.polling_services": `[]`,
		},
		"taxii_poll.hash":  {"indicators": indicators("poll-response-hash"), "block_count": `1`, "end_timestamp": `null`, "blocks": `[]`},
		"taxii_poll.empty": {"indicators": indicators("poll-response-empty"), "block_count": `0`},
		"taxii_poll.parts": {"block_count": `2`, "begin_timestamp": `"1970-01-01T00:00:01Z"`,
			"end_timestamp": `"2000-12-25T01:02:03.004Z"`},
	})
	s.Workspace(s.Config(polls("parts", "failure", "retry", "pending"), "max_retries = 0")).Plan().
		Warns("Values left out", "2 unsupported").Fails("FAILURE", "An error occurred during request processing").
		Fails("not ready", "RETRY", "5s").Fails("not ready", "PENDING")
}

func TestAccTAXIIPollWhateverTheServerDoes(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		quirks   sandbox.Quirks
		requests int
	}{
		"inline":           {sandbox.Quirks{}, 2},
		"escaped in parts": {sandbox.Quirks{TAXIIEscaped: true, TAXIIPartSize: 1}, 3},
		"after waits":      {sandbox.Quirks{TAXIIRetries: 1, TAXIIPending: true, TAXIIPartSize: 1}, 5},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test.quirks.TAXIIPath = "/xfti"
			s := acctest.Start(t, sandbox.Options{Quirks: test.quirks})
			var blocks []sandbox.TAXIIBlock
			for i := range 4 {
				keys := []sandbox.Key{{Type: "URL", Value: fmt.Sprintf("http://example.org/%d", i)}}
				blocks = append(blocks, sandbox.TAXIIBlock{Time: newYear.Add(time.Duration(i) * time.Hour), Keys: keys})
			}
			s.SetTAXIIBlocks("xfti.mw.url", blocks)
			s.Inject(func(r sandbox.Request) *sandbox.Fault {
				if r.Index == 0 { // A poll is a read, so it is sent again.
					return &sandbox.Fault{Status: http.StatusBadGateway}
				}
				return nil
			})
			w := s.Workspace(s.Config(`
				data "threatintel_taxii_poll" "x" {
				  collection      = "XFTI.mw.URL"
				  from            = "2024-01-01"
				  to              = "2024-01-01T03:00:00.123456789+01:00"
				  include_content = true
				}
				locals { poll = data.threatintel_taxii_poll.x }
				output "read" { value = [local.poll.indicators.urls, local.poll.block_count, local.poll.end_timestamp] }
				output "block" {
				  value = [local.poll.blocks[1].timestamp_label, regex("<URIObj:Value>([^<]*)", local.poll.blocks[1].content)[0]]
				}`,
				`taxii_path = "/xfti"`))
			w.Apply().Succeeds().NoWarnings()
			w.ExpectOutputs(map[string]string{
				"read":  `[["http://example.org/1","http://example.org/2"],2,"2024-01-01T02:00:00.123456Z"]`,
				"block": `["2024-01-01T02:00:00Z","http://example.org/2"]`,
			})
			requests := s.Requests()
			if len(requests) != test.requests {
				t.Fatalf("%d requests, want %d", len(requests), test.requests)
			}
			if test.quirks.TAXIIPending &&
				min(requests[2].Time.Sub(requests[1].Time), requests[3].Time.Sub(requests[2].Time)) < time.Second {
				t.Error("ESTIMATED_WAIT was not waited for")
			}
		})
	}
}

func TestAccTAXIIRequestsFitTheSchema(t *testing.T) {
	t.Parallel()
	schema := samples.Path(t, "xsd/TAXII_XMLMessageBinding_Schema_11.xsd")
	if _, err := exec.LookPath("xmllint"); err != nil && os.Getenv("CI") == "true" {
		t.Fatal("CI needs xmllint; install libxml2-utils")
	} else if err != nil {
		t.Skip("skipped: xmllint is not installed")
	}
	s := acctest.Start(t, sandbox.Options{Quirks: sandbox.Quirks{TAXIIPartSize: 2}})
	const oddName = `a"/><b c='&é`
	s.SetTAXIIBlocks(oddName, []sandbox.TAXIIBlock{{Time: newYear.Add(time.Hour), Keys: []sandbox.Key{{Type: "IP", Value: "192.0.2.1"}}}})
	w := s.Workspace(`
		data "threatintel_taxii_services" "x" {}
		data "threatintel_taxii_collections" "x" {}
		data "threatintel_taxii_poll" "open" { collection = "ti.bots.ipv6" }
		data "threatintel_taxii_poll" "odd" {
		  collection = ` + acctest.Quote(oddName) + `
		  from       = "2024-01-01T00:00:00.123456789Z"
		  to         = "2024-01-02"
		}
		output "ips" { value = data.threatintel_taxii_poll.odd.indicators.ips }`)
	w.Apply().Succeeds()
	w.ExpectOutputs(map[string]string{"ips": `["192.0.2.1"]`})

	arguments := []string{"--noout", "--nonet", "--schema", schema}
	for _, r := range s.Requests() {
		arguments = append(arguments, w.Write(filepath.Join("sent", fmt.Sprint(r.Index, ".xml")), string(r.Body)))
	}
	output, err := exec.CommandContext(t.Context(), "xmllint", arguments...).CombinedOutput() //nolint:gosec // The test's own files.
	if valid := bytes.Count(output, []byte(" validates")); err != nil || valid != 5 {
		t.Errorf("%d valid requests, want 5: %v\n%s", valid, err, output)
	}
}

func TestAccTAXIIFailuresEnd(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	status := func(kind, wait string) string {
		return taxiiMessage("Status_Message", `status_type="`+kind+`"`,
			`<Status_Detail><Detail name="ESTIMATED_WAIT">`+wait+`</Detail><Detail name="RESULT_ID">r</Detail></Status_Detail>`+
				"<Message>Not for "+sandbox.APIPassword+"</Message>")
	}
	block := contentBlock(markedPackage)
	serveTAXII(s,
		`"same_part"`, taxiiMessage("Poll_Response", `more="true" result_id="r" result_part_number="1"`, block),
		`"no_number"`, taxiiMessage("Poll_Response", `more="1" result_id="r"`, block),
		`"no_id"`, taxiiMessage("Poll_Response", `more="true"`, block),
		`"busy"`, status("RETRY", "0"), `"pending"`, status("PENDING", ""), `"slow"`, status("RETRY", "86400"), `"denied"`,
		status("UNAUTHORIZED", ""),
		`"broken"`, taxiiMessage("Poll_Response", "", contentBlock(strings.Replace(markedPackage, "198.18.7.7", "&h198.18.7.7;", 1))),
		`"other"`, taxiiMessage("Discovery_Response", "", ""),
		`"marked"`, taxiiMessage("Poll_Response", "", block+contentBlock("198.18.7.7")))
	s.Workspace(s.Config(polls("same_part", "no_number", "no_id", "busy", "pending", "slow", "denied", "broken", "other", "marked",
		"typo"), "max_retries = 1")).Plan().
		Fails("poll.same_part", "sent part 1 when asked for part 2").Fails("poll.no_number", "repeated itself").Fails("poll.no_id",
		"no result_id").
		Fails("poll.busy", "not ready").Fails("poll.pending", "not ready").Fails("poll.slow", "24h").Fails("poll.denied", "Access denied").
		Fails("poll.broken", "malformed").Fails("poll.other", "not <Poll_Response>").Fails("collection not found", `"typo"`).
		Fails("poll.marked", "Block 2 cannot be read", "skip_unreadable_blocks").
		Hides("198.18.7.7", "198.19.0.0", sandbox.APIPassword)
	if got := len(s.Requests()); got != 19 {
		t.Errorf("%d requests, want 19", got)
	}
}

func TestAccTAXIISettings(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{Quirks: sandbox.Quirks{TAXIIPartSize: 1}})
	poll := `data "threatintel_taxii_poll" "x" { collection = "ti.mw.ipv4" }`
	s.Workspace(s.Config(poll, "max_records = 2")).Plan().Fails("max_records is 2")
	if got := s.RecordsServed(); got != 2 {
		t.Errorf("%d blocks were served, want 2", got)
	}
	s.Workspace(s.Config(poll, `taxii_path = "/taxii"`)).Plan().Fails("Wrong URL", "taxii_path")
}
