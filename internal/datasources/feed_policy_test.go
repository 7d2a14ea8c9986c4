package datasources_test

import (
	"encoding/base64"
	"fmt"
	"html"
	"strings"
	"testing"
	"time"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// feedReads has the own arguments of each data source that gives indicators from a service.
var feedReads = map[string]string{
	"taxii_poll":      `collection = "c"`,
	"taxii2_objects":  `collection_id = "c"`,
	"collection_stix": `collection_id = "` + sandbox.PrivateCollection + `"`,
	"report":          `id = "r"`,
	"stix_export":     "object = \"o\"\ntype = \"ip\"",
}

// serveEverywhere answers each of feedReads with these STIX 2 objects.
func serveEverywhere(s *acctest.Service, objects ...string) {
	bundle := `{"type":"bundle","objects":[` + strings.Join(objects, ",") + "]}"
	s.Inject(func(r sandbox.Request) *sandbox.Fault {
		switch {
		case strings.HasSuffix(r.Path, sandbox.PrivateCollection):
			return nil
		case len(r.Body) > 0:
			return &sandbox.Fault{Body: taxiiMessage("Poll_Response", "", contentBlock(html.EscapeString(bundle)))}
		}
		return &sandbox.Fault{Body: bundle}
	})
}

func readEveryFeed(arguments string) (config string) {
	for name, own := range feedReads {
		config += fmt.Sprintf("data \"threatintel_%[1]s\" \"x\" {\n%s\n%s\n}\n"+
			"output %[1]q { value = [data.threatintel_%[1]s.x.indicators.ips, data.threatintel_%[1]s.x.held_back[*].reason] }\n",
			name, own, arguments)
	}
	return config
}

func expectOfEveryFeed(w *acctest.Workspace, want string) {
	for name := range feedReads {
		w.ExpectOutputs(map[string]string{name: want})
	}
}

func TestEveryDataSourceThatGivesIndicatorsTakesThePolicy(t *testing.T) {
	for name, schema := range dataSourceSchemas(t) {
		has := map[string]bool{}
		for _, attribute := range schema.Block.Attributes {
			has[attribute.Name] = true
		}
		if _, isTried := feedReads[strings.TrimPrefix(name, "threatintel_")]; has["indicators"] && !has["sources"] && !isTried {
			t.Errorf("%s gives indicators, so add it to feedReads", name)
		}
	}
}

func TestAccFeedsAndExportsShareOnePolicy(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	indicator := func(address string, until time.Time) string {
		return string(sandbox.Indicator{Pattern: "[ipv4-addr:value = '" + address + "']", ValidUntil: until}.JSON())
	}
	var never time.Time
	serveEverywhere(s, indicator("192.0.2.1", never), indicator("8.8.8.8", never), indicator("10.0.0.1", never),
		indicator("192.0.2.2", newYear), strings.Replace(indicator("192.0.2.3", never), "{", `{"confidence":10,`, 1))

	w := s.Workspace(readEveryFeed("min_confidence = 50"))
	w.Apply().Succeeds().Warns("Values left out", "release")
	expectOfEveryFeed(w, `[["192.0.2.1"],["known_good","private","expired","low_confidence"]]`)

	w.Write("main.tf", readEveryFeed("release = [\"8.8.8.8\", \"private\"]\nvalid_at = \"2023-01-01\""))
	w.Apply().Succeeds().NoWarnings()
	expectOfEveryFeed(w, `[["10.0.0.1","192.0.2.1","192.0.2.2","192.0.2.3","8.8.8.8"],[]]`)
}

func TestAccAnUndefinedMarkingCountsAsRedInEveryFeed(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	serveEverywhere(s, string(sandbox.Indicator{Pattern: "[ipv4-addr:value = '192.0.2.77']", Marking: "marking-definition--own"}.JSON()))

	w := s.Workspace(readEveryFeed(""))
	plan := w.Plan().Hides("192.0.2.77")
	for name := range feedReads {
		plan.Fails(name+".x", `show_tlp = "RED"`, "assume_tlp")
	}
	w.Write("main.tf", readEveryFeed(`assume_tlp = "CLEAR"`))
	w.Apply().Succeeds()
	expectOfEveryFeed(w, `[["192.0.2.77"],[]]`)
}

func TestAccTAXII2FindsAMarkingThatCameEarlier(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	var objects []sandbox.TAXII2Object
	for i := range 250 {
		objects = append(objects, sandbox.TAXII2Object{Added: newYear.Add(time.Duration(i) * time.Second), JSON: fmt.Appendf(nil,
			`{"type":"marking-definition","id":"marking-definition--%d","definition_type":"tlp","definition":{"tlp":"amber"}}`, i)})
	}
	marked := sandbox.Indicator{Pattern: "[ipv4-addr:value = '192.0.2.77']", Marking: "marking-definition--125"}
	s.SetTAXII2Objects(append(objects, sandbox.TAXII2Object{Added: newYear.AddDate(0, 2, 0), JSON: marked.JSON()})...)
	s.Workspace(`data "threatintel_taxii2_objects" "x" {
		  collection_id = "botnet-feed"
		  added_after   = "2024-02-01"
		}`).Plan().Fails(`show_tlp = "AMBER"`).Hides("192.0.2.77")
}

func TestAccTAXIIPollSkipsABlockOnlyIfTold(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	readable := contentBlock(strings.Replace(markedPackage, "RED", "WHITE", 1))
	serveTAXII(s, "Poll_Request", taxiiMessage("Poll_Response", "", readable+contentBlock("TLP:AMBER 192.0.2.77")))
	poll := func(arguments string) string {
		return "data \"threatintel_taxii_poll\" \"x\" {\ncollection = \"c\"\n" + arguments + "\n}\n" +
			`output "ips" { value = data.threatintel_taxii_poll.x.indicators.ips }`
	}
	w := s.Workspace(poll(""))
	w.Plan().Fails("Block 2 cannot be read", "skip_unreadable_blocks = true").Hides("192.0.2.77")
	w.Write("main.tf", poll("skip_unreadable_blocks = true\ninclude_content = true"))
	w.Plan().Fails(`show_tlp = "AMBER"`).Hides("192.0.2.77")
	w.Write("main.tf", poll("skip_unreadable_blocks = true"))
	w.Apply().Succeeds().Warns("were skipped", "Block 2")
	w.ExpectOutputs(map[string]string{"ips": `["198.18.7.7"]`})
}

func TestAccAnAttachmentIsCoveredByItsOwnMarking(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	config := ""
	for name, upload := range map[string]sandbox.Upload{
		"named":  {Filename: "TLP-AMBER hosts.bin", Content: []byte("\x00\xff192.0.2.77")},
		"inside": {Filename: "hosts.xml", Content: []byte(markedPackage)},
		"broken": {Filename: "cut.xml", Content: []byte(markedPackage[:len(markedPackage)-20])},
		"mailed": {Filename: "note.eml", Content: []byte("From: a@example.org\nTo: b@example.org\nSubject: Hosts\nMIME-Version: 1.0\n" +
			"Content-Type: text/plain\nContent-Transfer-Encoding: base64\n\n" +
			base64.StdEncoding.EncodeToString([]byte("TLP:GREEN\n\nIt calls 192.0.2[.]77.\n")) + "\n")},
	} {
		config += fmt.Sprintf("data \"threatintel_collection_attachment\" %q {\n"+
			"collection_id = %q\nattachment_id = %q\ndownload = true\n}\n",
			name, sandbox.PrivateCollection, s.AddUpload(sandbox.PrivateCollection, upload))
	}
	s.Workspace(config).Plan().
		Fails("attachment.named", `show_tlp = "AMBER"`).Fails("attachment.inside", `show_tlp = "RED"`).Fails("attachment.broken", "RED").
		Fails("attachment.mailed", `show_tlp = "GREEN"`)
}
