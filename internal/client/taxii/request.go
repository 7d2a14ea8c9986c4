// Package taxii writes and reads TAXII 1.1 messages. It sends nothing.
package taxii

import (
	"crypto/rand"
	"encoding/xml"
	"net/http"
	"time"
)

const (
	namespace = "http://taxii.mitre.org/messages/taxii_xml_binding-1.1"
	binding   = "urn:taxii.mitre.org:message:xml:1.1"

	// timestampLayout has the zone, and at most the six fractional digits, that the schema demands.
	timestampLayout = "2006-01-02T15:04:05.999999Z07:00"
)

// Header returns the HTTP header of every request.
func Header() http.Header {
	header := http.Header{}
	header.Set("Content-Type", "application/xml")
	header.Set("Accept", "application/xml")
	header.Set("X-TAXII-Content-Type", binding)
	header.Set("X-TAXII-Accept", binding)
	header.Set("X-TAXII-Services", "urn:taxii.mitre.org:services:1.1")
	header.Set("X-TAXII-Protocol", "urn:taxii.mitre.org:protocol:https:1.0")
	return header
}

// Request is a message to a server.
type Request struct {
	XMLName    xml.Name
	ID         string          `xml:"message_id,attr"`
	Collection string          `xml:"collection_name,attr,omitempty"`
	ResultID   string          `xml:"result_id,attr,omitempty"`
	Part       int             `xml:"result_part_number,attr,omitempty"`
	Begin      string          `xml:"Exclusive_Begin_Timestamp,omitempty"`
	End        string          `xml:"Inclusive_End_Timestamp,omitempty"`
	Parameters *pollParameters `xml:"Poll_Parameters"`

	answer string // the element that answers it
}

type pollParameters struct {
	AllowAsynch  bool   `xml:"allow_asynch,attr"` // without it, a server that needs time may fail the poll
	ResponseType string `xml:"Response_Type"`
}

func newRequest(element, answer string) Request {
	return Request{XMLName: xml.Name{Space: namespace, Local: element}, answer: answer}
}

// Discovery asks for the server's services.
func Discovery() Request { return newRequest("Discovery_Request", "Discovery_Response") }

// CollectionInformation asks for the collections that the caller may use.
func CollectionInformation() Request {
	return newRequest("Collection_Information_Request", "Collection_Information_Response")
}

// Poll asks for a collection's content after begin and up to end. A zero time leaves that side open.
func Poll(collection string, begin, end time.Time) Request {
	r := newRequest("Poll_Request", "Poll_Response")
	r.Collection, r.Begin, r.End = collection, timestamp(begin), timestamp(end)
	r.Parameters = &pollParameters{AllowAsynch: true, ResponseType: "FULL"}
	return r
}

// Fulfillment asks for one part, from 1, of a poll's result.
func Fulfillment(collection, resultID string, part int) Request {
	r := newRequest("Poll_Fulfillment", "Poll_Response")
	r.Collection, r.ResultID, r.Part = collection, resultID, part
	return r
}

func timestamp(instant time.Time) string {
	if instant.IsZero() {
		return ""
	}
	return instant.UTC().Format(timestampLayout)
}

// Encode writes the message under a new id.
func (r Request) Encode() ([]byte, error) {
	r.ID = rand.Text()
	body, err := xml.Marshal(r)
	return append([]byte(xml.Header), body...), err
}
