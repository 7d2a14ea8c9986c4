package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

const floodLimitSeconds = 10

// memoryScenario has inputs that are small when compressed, and hold millions of items. Each must be read or refused cheaply.
func memoryScenario(scaled func(int) int) scenario {
	const (
		poll       = `<Poll_Response xmlns="http://taxii.mitre.org/messages/taxii_xml_binding-1.1">`
		collection = `{"caseFileID": "a", "contents": {"reports": [`
	)
	of := func(count int, start, item, end string) sandbox.Fault {
		return sandbox.Fault{Body: start, Repeat: item, Times: scaled(count), End: end}
	}
	workloads := []*workload{
		floodedAnswer("a poll", "empty blocks", "taxii_poll", `collection = "ti.bots.ipv4"`,
			of(5_000_000, poll, "<Content_Block/>", "</Poll_Response>")),
		floodedAnswer("an RSS feed", "empty items", "rss_feed", "", of(2_000_000, "<rss><channel>", "<item/>", "</channel></rss>")),
		floodedAnswer("a TAXII 2 page", "zeros", "taxii2_objects", `collection_id = "a"`, of(30_000_000, `{"objects": [`, "0,", "0]}")),
		floodedAnswer("a collection", "null reports", "collection", `id = "a"`, of(10_000_000, collection, "null,", "null]}}")),
		floodedAnswer("a URL feed", "empty strings", "protection_feed", "feed = \"mw\"\ntype = \"url\"",
			of(10_000_000, `{"data": [`, `"",`, `""]}`)),
		floodedAnswer("a search", "null rows", "vulnerabilities", `query = "a"`, of(10_000_000, `{"rows": [`, "null,", "null]}")),
		floodedFile("a STIX file", "empty objects", "bundle.json",
			of(20_000_000, `{"type": "bundle", "id": "bundle--1", "objects": [`, "{},", "{}]}"), writeFlood),
		floodedFile("a STIX 1 file", "empty indicators", "package.xml",
			of(3_000_000, "<STIX_Package>", `<Indicator id="a"/>`, "</STIX_Package>"), writeFlood),
		floodedFile("a MISP event", "empty attributes", "event.json", of(20_000_000, `{"Attribute": [`, "{},", "{}]}"), writeFlood),
		floodedFile("an OpenIOC file", "empty elements", "flood.ioc", of(15_000_000, "<ioc>", "<a/>", "</ioc>"), writeFlood),
		floodedFile("a JSON file", "empty records", "records.json", of(20_000_000, `[{"ip": "198.18.0.1"},`, "{},", "{}]"), writeFlood),
		floodedFile("a workbook", "empty strings", "strings.xlsx",
			of(20_000_000, "<sst"+sheetNamespace+">", "<si/>", "</sst>"), asWorkbookPart("xl/sharedStrings.xml")),
		floodedFile("a workbook", "empty styles", "styles.xlsx",
			of(20_000_000, "<styleSheet"+sheetNamespace+"><cellXfs>", "<xf/>", "</cellXfs></styleSheet>"), asWorkbookPart("xl/styles.xml")),
	}
	targets := withinMemory(workloads...)
	for _, w := range workloads {
		targets = append(targets, under(w, "seconds", seconds, floodLimitSeconds))
	}
	return scenario{workloads: workloads, targets: targets}
}

func floodedAnswer(what, items, kind, arguments string, flood sandbox.Fault) *workload {
	return readOrRefused(fmt.Sprintf("Plan %s of %s %s", what, short(flood.Times), items), kind, arguments, func(t *trial) error {
		t.Inject(func(sandbox.Request) *sandbox.Fault { return &flood })
		return nil
	})
}

func floodedFile(what, items, name string, flood sandbox.Fault, write func(io.Writer, sandbox.Fault) error) *workload {
	title := fmt.Sprintf("Plan %s of %s %s", what, short(flood.Times), items)
	return readOrRefused(title, "indicator_files", fmt.Sprintf("sources = [%q]", name), func(t *trial) error {
		var file bytes.Buffer
		err := write(&file, flood)
		return errors.Join(err, t.write(name, file.Bytes()))
	})
}

// readOrRefused reads within a check block, where an error does not fail the plan. Only a limit may be the error.
func readOrRefused(title, kind, arguments string, arrange func(*trial) error) *workload {
	const wasRead = "The whole input was read."
	return &workload{
		title: title, provider: ours, command: plan,
		arrange: func(t *trial) error {
			return errors.Join(arrange(t), t.configure(`check "flood" {
				  data "threatintel_%s" "read" {
				    %s
				  }
				  assert {
				    condition     = data.threatintel_%[1]s.read == null
				    error_message = %[3]q
				  }
				}`, kind, arguments, wasRead))
		},
		verify: func(t *trial, _ []byte) error {
			printed := strings.Join(strings.Fields(t.printed.String()), " ")
			if !strings.Contains(printed, "the limit of") && !strings.Contains(printed, wasRead) {
				return fmt.Errorf("wrong result: the input was neither read nor stopped at a limit:\n%.2000s", &t.printed)
			}
			return nil
		},
	}
}

func writeFlood(w io.Writer, flood sandbox.Fault) error {
	_, err := io.WriteString(w, flood.Body+strings.Repeat(flood.Repeat, flood.Times)+flood.End)
	return err
}

const (
	sheetNamespace = ` xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"`
	relationships  = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
)

// asWorkbookPart writes a workbook of one address, with the flood as one of its parts.
func asWorkbookPart(part string) func(io.Writer, sandbox.Fault) error {
	return func(w io.Writer, flood sandbox.Fault) error {
		related := func(kind, target string) string {
			return fmt.Sprintf(`<Relationship Id="%s" Type="%s/%[1]s" Target="%[3]s"/>`, kind, relationships, target)
		}
		const start, end = `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`, "</Relationships>"
		parts := map[string]sandbox.Fault{
			"[Content_Types].xml": {Body: `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>`},
			"_rels/.rels":         {Body: start + related("officeDocument", "xl/workbook.xml") + end},
			"xl/_rels/workbook.xml.rels": {Body: start + related("worksheet", "worksheets/sheet1.xml") +
				related("sharedStrings", "sharedStrings.xml") + related("styles", "styles.xml") + end},
			"xl/workbook.xml": {Body: "<workbook" + sheetNamespace + ` xmlns:r="` + relationships + `">` +
				`<sheets><sheet name="Sheet1" sheetId="1" r:id="worksheet"/></sheets></workbook>`},
			"xl/worksheets/sheet1.xml": {Body: "<worksheet" + sheetNamespace + `><sheetData><row r="1">` +
				`<c r="A1" t="inlineStr"><is><t>198.18.0.1</t></is></c></row></sheetData></worksheet>`},
			"xl/sharedStrings.xml": {Body: "<sst" + sheetNamespace + "/>"},
			"xl/styles.xml":        {Body: "<styleSheet" + sheetNamespace + "/>"},
		}
		parts[part] = flood
		archive := zip.NewWriter(w)
		for name, content := range parts {
			entry, err := archive.Create(name)
			if err == nil {
				err = writeFlood(entry, content)
			}
			if err != nil {
				return err
			}
		}
		return archive.Close()
	}
}
