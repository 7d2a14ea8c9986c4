package taxii_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"terraform-provider-threatintel/internal/client/taxii"
)

func pollResponse(content string) string {
	return `<t:Poll_Response xmlns:t="http://taxii.mitre.org/messages/taxii_xml_binding-1.1" xmlns:s="urn:outer" xmlns:c="urn:c?a&amp;b">` +
		`<t:Content_Block xmlns:s="urn:inner"><t:Content>` + content + `</t:Content></t:Content_Block></t:Poll_Response>`
}

func decodePoll(body string) (taxii.Response, error) {
	return taxii.Poll("c", time.Time{}, time.Time{}).Decode([]byte(body))
}

func TestContentStandsAlone(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().
		String(`<?xml version="1.0" encoding="UTF-16"?>` + pollResponse("<a>é</a>"))
	if err != nil {
		t.Fatal(err)
	}
	for name, test := range map[string]struct {
		body string
		want []string
	}{
		"inline":         {pollResponse("\n<!-- x --><a b='1'>&amp;</a>\n"), []string{"<a b='1'>&amp;</a>"}},
		"two elements":   {pollResponse("<a/> <b/>"), []string{"<a/>", "<b/>"}},
		"inherited":      {pollResponse("<s:a><c:b/></s:a>"), []string{`<s:a xmlns:s="urn:inner" xmlns:c="urn:c?a&amp;b"><c:b/></s:a>`}},
		"declared again": {pollResponse(`<s:a xmlns:s="urn:own"/>`), []string{`<s:a xmlns:s="urn:own"/>`}},
		"escaped":        {pollResponse("\n&lt;a&gt;&amp;amp;&lt;/a&gt; "), []string{"<a>&amp;</a>"}},
		"CDATA":          {pollResponse(` <![CDATA[{"a": "<"}]]> `), []string{`{"a": "<"}`}},
		"empty":          {pollResponse(" "), nil},
		"Latin-1":        {`<?xml version="1.0" encoding="ISO-8859-1"?>` + pollResponse("<a>\xe9</a>"), []string{"<a>é</a>"}},
		"UTF-16":         {wide, []string{"<a>é</a>"}},
	} {
		response, err := decodePoll(test.body)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := response.Blocks[0].Documents(); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestOtherAnswersAreRefused(t *testing.T) {
	for body, want := range map[string]string{
		"":                  "not XML",
		`{"error": "no"}`:   "not XML",
		"<html><br></html>": "<html>, not a TAXII 1.1 message",
		strings.Replace(pollResponse(""), "binding-1.1", "binding-1", 1):        "not a TAXII 1.1 message",
		strings.TrimSuffix(pollResponse(""), "</t:Poll_Response>"):              "cut short",
		strings.ReplaceAll(pollResponse(""), "Poll_Response", "Status_Message"): "not <Poll_Response>",
	} {
		if _, err := decodePoll(body); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error %v, want %q", body, err, want)
		}
	}
}
