package datasources_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func attachmentBlock(name, id string, download bool) string {
	return fmt.Sprintf("\ndata \"threatintel_collection_attachment\" %q {\ncollection_id = %q\nattachment_id = %q\ndownload = %t\n}\n",
		name, sandbox.PopulatedCollection, id, download)
}

const attachmentsPath = "/api/casefiles/" + sandbox.PopulatedCollection + "/attachments/"

func TestAccAttachmentsAndDownloads(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	binary := []byte{0, 0xff, 0xfe, '\r', '\n'}
	odd := s.AddUpload(sandbox.PopulatedCollection, sandbox.Upload{Filename: "../q1 report/50%?#.bin", Content: binary})
	expectResults(t, s.Config(withSeededIDs(`
		data "threatintel_collection_attachments" "all" { collection_id = "POPULATED" }
		data "threatintel_collection_attachments" "none" { collection_id = "PRIVATE" }
		data "threatintel_collection_attachments" "two" {
		  collection_id = "POPULATED"
		  limit         = 2
		}`)+attachmentBlock("record", sandbox.AttachmentID, false)+attachmentBlock("file", odd, true)), results{
		"collection_attachments.all": {
			"attachments.#": `8`, "truncated": `false`, "attachments.3.report": `{"type":"IP","title":"203.0.113.10"}`,
			"attachments.3.file.length": `null`,
		},
		"collection_attachments.none": {"attachments": `[]`},
		"collection_attachments.two":  {"attachments.#": `2`, "truncated": `true`},
		"collection_attachment.record": {
			"alias_file_name": `"notes.txt"`, "file.length": `41`, "safe_file": `true`, "attached_by.user_unique_id": `"soc-0001"`,
			"content_base64": `null`,
		},
		"collection_attachment.file": {"content_base64": `"` + base64.StdEncoding.EncodeToString(binary) + `"`},
	})
	expectRawPaths(t, s, attachmentsPath+odd+"/..%2Fq1%20report%2F50%25%3F%23.bin")
	if got := s.Count(http.MethodGet, "notes.txt"); got != 0 {
		t.Errorf("%d downloads that nobody asked for", got)
	}
}

func TestAccAttachmentsSpanPages(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	for _, ip := range sandbox.Addresses("198.18.0.0", 1001) {
		s.AddKeys(sandbox.PrivateCollection, sandbox.Key{Type: "IP", Value: ip})
	}
	w := s.Workspace(withSeededIDs(`
		data "threatintel_collection_attachments" "all" { collection_id = "PRIVATE" }
		output "ids" { value = length(toset(data.threatintel_collection_attachments.all.attachments[*].id)) }`))
	w.Apply().Succeeds().NoWarnings()
	w.ExpectOutputs(map[string]string{"ids": "1001"})
}

func TestAccDownloadsAreChecked(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	served, config := answers{attachmentsPath + sandbox.AttachmentID + "/notes.txt": {Body: "altered"}},
		attachmentBlock("sha256", sandbox.AttachmentID, true)
	for id, fields := range map[string]string{
		"huge":      `"file": {"filename": "f", "length": 33554433}`,
		"md5":       `"file": {"filename": "f"}, "md5checksum": "0x` + strings.Repeat("A", 32) + `"`,
		"short":     `"file": {"filename": "f", "length": 9}`,
		"unchecked": `"file": {"filename": "f", "length": 4}`,
		"key":       `"report": {"type": "IP", "title": "192.0.2.1"}`,
	} {
		served[attachmentsPath+id] = sandbox.Fault{Body: fmt.Sprintf(`{"id": %q, %s}`, id, fields)}
		served[attachmentsPath+id+"/f"] = sandbox.Fault{Body: "text"}
		config += attachmentBlock(id, id, true)
	}
	served.serve(s)
	s.Workspace(config).Plan().
		Fails("attachment.sha256", "SHA-256 checksum").Fails("attachment.md5", "MD5 checksum").Fails("attachment.short", "4 bytes").
		Fails("attachment.huge", "32 MiB").Fails("attachment.key", "no file").Warns("not verified", "unchecked")
	if got := s.Count(http.MethodGet, "/huge/f"); got != 0 {
		t.Errorf("%d requests for a file past the limit", got)
	}
}

func TestAccDownloadFollowsARedirectWithoutCredentials(t *testing.T) {
	t.Parallel()
	s, store := acctest.Start(t, sandbox.Options{}), acctest.Start(t, sandbox.Options{})
	const notes = "Examplebot calls home every ten minutes.\n"
	store.FailAll(http.MethodGet, "", sandbox.Fault{Body: notes})
	s.FailAll(http.MethodGet, "notes.txt", sandbox.Fault{Status: http.StatusFound, Header: http.Header{"Location": {store.BaseURL}}})
	w := s.Workspace(attachmentBlock("x", sandbox.AttachmentID, true) + fmt.Sprintf(`
		output "intact" { value = base64decode(data.threatintel_collection_attachment.x.content_base64) == %q }`, notes))
	var roots []byte
	for _, path := range []string{s.CAFile, store.CAFile} {
		root, err := os.ReadFile(path) //nolint:gosec // The sandbox's own file.
		if err != nil {
			t.Fatal(err)
		}
		roots = append(roots, root...)
	}
	w.Env["THREATINTEL_CA_FILE"] = w.Write("roots.pem", string(roots))
	w.Apply().Succeeds()
	w.ExpectOutputs(map[string]string{"intact": "true"})
	if got := store.Requests()[0].Header.Get("Authorization"); got != "" {
		t.Error("credentials followed the redirect")
	}
}

func TestAccCollectionExport(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	latin1 := `<?xml version="1.0" encoding="ISO-8859-1"?><STIX_Package version="1.1"><Title>Caf%s</Title></STIX_Package>`
	answers{withSeededIDs("/api/casefiles/PRIVATE/stix"): {Body: fmt.Sprintf(latin1, "\xe9")}}.serve(s)
	expectResults(t, s.Config(withSeededIDs(`
		data "threatintel_collection_stix" "full" { collection_id = "POPULATED" }
		data "threatintel_collection_stix" "marked" {
		  collection_id = "READONLY"
		  show_tlp      = "AMBER"
		}
		data "threatintel_collection_stix" "latin1" { collection_id = "PRIVATE" }`)), results{
		"collection_stix.full": {"stix_version": `"1.2"`, "tlp": `null`, "indicators": `{
			"ips": ["2001:db8:bad::1", "203.0.113.10", "203.0.113.11"], "urls": ["http://c2.example.net/gate.php"],
			"malware_hashes": ["MD5:` + sandbox.MalwareMD5 + `"], "vulnerabilities": ["CVE-2099-0001"]}`},
		"collection_stix.marked": {"tlp": `"AMBER"`, "indicators": `{"ips":[],"urls":[],"malware_hashes":[],"vulnerabilities":[]}`},
		"collection_stix.latin1": {"content": acctest.Quote(fmt.Sprintf(latin1, "é"))},
	})
}

// markedPackage is TLP:RED, and holds one address and one block that cannot be a key.
const markedPackage = `<STIX_Package xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" version="1.2">
<STIX_Header><Handling><Marking><Marking_Structure xsi:type="tlp:TLPMarkingStructureType" color="RED"/></Marking></Handling></STIX_Header>
<Observables><Observable><Object><Properties xsi:type="AddressObj:AddressObjectType">
<Address_Value>198.18.7.7##comma##198.19.0.0/16</Address_Value></Properties></Object></Observable></Observables></STIX_Package>`

func TestAccCollectionExportShowsNoValue(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	answers{
		withSeededIDs("/api/casefiles/PRIVATE/stix"): {Body: markedPackage},
		withSeededIDs("/api/casefiles/PUBLIC/stix"):  {Body: "<html><body>Sign in</body></html>"},
	}.serve(s)
	s.Workspace(withSeededIDs(`
		data "threatintel_collection_stix" "marked" { collection_id = "PRIVATE" }
		data "threatintel_collection_stix" "page" { collection_id = "PUBLIC" }`)).Plan().
		Fails("stix.marked", `show_tlp = "RED"`).Fails("stix.page", "not STIX").Hides("198.19.0.0", "198.18.7.7")
}
