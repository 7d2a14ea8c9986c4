package examples_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"html"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// The marked values: a name and an address that are keys, and a name that is held back. The names have plantedWord, defanged or not.
const (
	plantedWord    = "redcanary"
	planted        = plantedWord + ".example.net"
	plantedHeld    = plantedWord + ".internal"
	plantedAddress = "203.0.113.177"
)

// showsPlanted also knows a file that starts with the value, in Base64.
func showsPlanted(text string) bool {
	return strings.Contains(text, plantedWord) || strings.Contains(text, plantedAddress) ||
		strings.Contains(text, base64.StdEncoding.EncodeToString([]byte(plantedWord)))
}

const (
	markedList = "# TLP:RED\n" + planted + "\n" + plantedHeld + "\n"
	plainList  = planted + "\n"

	markedPackage = `<STIX_Package xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" version="1.2">
<STIX_Header><Handling><Marking><Marking_Structure xsi:type="tlp:TLPMarkingStructureType" color="RED"/></Marking></Handling></STIX_Header>
<Observables><Observable><Object><Properties xsi:type="DomainNameObj:DomainNameObjectType"><Value>` + planted + `</Value>
</Properties></Object></Observable><Observable><Object><Properties xsi:type="AddressObj:AddressObjectType">
<Address_Value>` + plantedAddress + `</Address_Value></Properties></Object></Observable></Observables></STIX_Package>`

	redMarking = "marking-definition--5e57c739-391a-4eb3-b6be-7d15ca92d5ed"
)

func markedIndicator(value, marking string) []byte {
	return sandbox.Indicator{Pattern: "[domain-name:value = '" + value + "']", Marking: marking}.JSON()
}

func markedBundle(marking string) string {
	return fmt.Sprintf(`{"type":"bundle","objects":[%s,%s]}`, markedIndicator(planted, marking), markedIndicator(plantedHeld, marking))
}

func mailWith(name, content string) string {
	return "From: a@example.org\nTo: b@example.org\nSubject: Indicators\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n" +
		"--b\nContent-Type: text/plain\n\nSee the attachment.\n" +
		"--b\nContent-Type: application/octet-stream\nContent-Disposition: attachment; filename=\"" + name + "\"\n" +
		"Content-Transfer-Encoding: base64\n\n" + base64.StdEncoding.EncodeToString([]byte(content)) + "\n--b--\n"
}

// markedFiles has a file for each way of marking one. plant packs those that end in .gz and .zip.
var markedFiles = map[string]string{
	"list.txt":       markedList,
	"list.txt.gz":    markedList,
	"lists.zip":      plainList,
	"TLP-RED.txt":    plainList,
	"table.csv":      "indicator,tlp\n" + planted + ",RED\n" + plantedHeld + ",RED\n",
	"records.json":   `[{"indicator": "` + planted + `", "tlp": "red"}]`,
	"package.xml":    markedPackage,
	"bundle.json":    markedBundle(redMarking),
	"undefined.json": markedBundle("marking-definition--11111111-1111-4111-8111-111111111111"),
	"attached.eml":   mailWith("bundle.json", markedBundle(redMarking)),
	"named.eml":      mailWith("TLP-RED.txt", plainList),
	"advisory.txt":   "TLP:RED\n\nThe implant calls home to " + plantedWord + "[.]example[.]net and 203.0.113[.]177 every hour.\n",
	"misp-event.json": `{"Event": {"Tag": [{"name": "tlp:red"}],
		"Attribute": [{"type": "domain", "to_ids": true, "value": "` + planted + `"}]}}`,
	"terms.ioc": `<ioc xmlns="http://schemas.mandiant.com/2010/ioc"><description>TLP:RED</description><definition>` +
		`<Indicator operator="OR"><IndicatorItem condition="is">` +
		`<Context document="Network" search="Network/DNS"/><Content type="string">` + planted +
		`</Content></IndicatorItem></Indicator></definition></ioc>`,
}

// plant puts the marked values in files, and in every answer of the service that can carry a marking.
func plant(t *testing.T, service *acctest.Service, w *acctest.Workspace) {
	t.Helper()
	for name, text := range markedFiles {
		w.Write(name, packed(t, name, text))
	}

	const wiki = "The implant calls home to " + plantedWord + "[.]example[.]net every hour."
	for _, id := range []string{sandbox.PrivateCollection, sandbox.PopulatedCollection} {
		service.EditCollection(id, func(c *sandbox.Collection) { c.TLP, c.Wiki = "TLP_RED", wiki })
	}
	service.AddKeys(sandbox.PopulatedCollection, sandbox.Key{Type: "URL", Value: planted}, sandbox.Key{Type: "URL", Value: plantedHeld})
	service.SetTAXII2Objects(
		sandbox.TAXII2Object{Added: time.Now(), JSON: markedIndicator(planted, redMarking)},
		sandbox.TAXII2Object{Added: time.Now(), JSON: markedIndicator(plantedHeld, redMarking)},
	)
	service.Inject(func(r sandbox.Request) *sandbox.Fault {
		switch {
		case bytes.Contains(r.Body, []byte("Poll_Request")):
			return &sandbox.Fault{Body: `<Poll_Response xmlns="http://taxii.mitre.org/messages/taxii_xml_binding-1.1">` +
				"<Content_Block><Content>" + html.EscapeString(markedPackage) + "</Content></Content_Block></Poll_Response>"}
		case strings.Contains(r.Path, "/report/details/"), strings.Contains(r.Path, "/stix/v2/export/"):
			return &sandbox.Fault{Body: markedBundle(redMarking)}
		case strings.HasSuffix(r.Path, "/public/fulltext"):
			return &sandbox.Fault{Body: `{"casefiles": [{"caseFileID": "a", "title": "Found", "tlpColor": {"tlpColorName": "TLP_RED"},
				"contents": {"reports": [{"type": "URL", "title": "` + planted + `"}]}}]}`}
		case strings.HasSuffix(r.Path, "/linkedcasefiles") && r.Method == http.MethodGet:
			return &sandbox.Fault{Body: `{"linkedcasefiles": [{"caseFileID": "a", "tlpColor": {"tlpColorName": "TLP_RED"},
				"contents": {"wiki": "` + wiki + `"}}]}`}
		case strings.HasSuffix(r.Path, "/attachments/"+sandbox.AttachmentID):
			return &sandbox.Fault{Body: `{"id": "` + sandbox.AttachmentID + `", "file": {"filename": "hosts.txt"}}`}
		case strings.HasSuffix(r.Path, sandbox.AttachmentID+"/hosts.txt"):
			return &sandbox.Fault{Body: plainList}
		}
		return nil
	})
}

// packed gives a zip's marking only in the name of the file inside it.
func packed(t *testing.T, name, text string) string {
	t.Helper()
	var (
		file    strings.Builder
		archive io.Closer
		content io.Writer
		err     error
	)
	switch {
	case strings.HasSuffix(name, ".gz"):
		compressor := gzip.NewWriter(&file)
		archive, content = compressor, compressor
	case strings.HasSuffix(name, ".zip"):
		entries := zip.NewWriter(&file)
		archive = entries
		content, err = entries.Create("TLP-RED.txt")
	default:
		return text
	}
	if err == nil {
		_, err = io.WriteString(content, text)
	}
	if err = errors.Join(err, archive.Close()); err != nil {
		t.Fatal(err)
	}
	return file.String()
}
