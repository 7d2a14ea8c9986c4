package taxii

import (
	"encoding/xml"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"terraform-provider-threatintel/internal/client/wire"
)

// The status types that a client acts on.
const (
	StatusRetry    = "RETRY"
	StatusPending  = "PENDING"
	StatusNotFound = "NOT_FOUND"
)

// maxParts bounds the elements and attributes of a message, with those of its inline content.
const maxParts = 4_000_000

// Response is a message from a server. Each kind fills its own fields.
type Response struct {
	XMLName xml.Name

	Status  string `xml:"status_type,attr"` // set only in a status message
	Message string `xml:"Message"`
	Details []struct {
		Name  string `xml:"name,attr"`
		Value string `xml:",chardata"`
	} `xml:"Status_Detail>Detail"`

	Services    []Service    `xml:"Service_Instance"`
	Collections []Collection `xml:"Collection"`

	More     bool                `xml:"more,attr"`
	ResultID string              `xml:"result_id,attr"`
	Part     int                 `xml:"result_part_number,attr"` // 0 when it is left out
	Begin    Timestamp           `xml:"Exclusive_Begin_Timestamp"`
	End      Timestamp           `xml:"Inclusive_End_Timestamp"`
	Records  Value[int64]        `xml:"Record_Count"` // in the whole result
	Blocks   wire.XMLRows[Block] `xml:"Content_Block"`
	Others   []xml.Attr          `xml:",any,attr"`
}

// Decode reads the answer to the request, which may be a status message.
// Its errors quote no content, since that may be marked.
func (r Request) Decode(body []byte) (Response, error) {
	var response Response
	decoder, err := wire.NewXMLDecoder(body, maxParts)
	if err == nil {
		response, err = r.decodeKind(decoder)
	}
	switch root := response.XMLName; {
	case decoder == nil, errors.Is(err, wire.ErrTooManyRows):
		return Response{}, fmt.Errorf("the answer is too large: %w", err)
	case root.Local == "":
		return Response{}, errors.New("the answer is not XML that can be read")
	case root.Space != namespace:
		return Response{}, fmt.Errorf("the answer is <%.80s>, not a TAXII 1.1 message", root.Local)
	case err != nil:
		line, _ := decoder.InputPos()
		return Response{}, fmt.Errorf("the TAXII message is malformed or cut short at line %d", line)
	case root.Local != r.answer && (root.Local != "Status_Message" || response.Status == ""):
		return Response{}, fmt.Errorf("the answer is <%.80s>, not <%s>", root.Local, r.answer)
	}
	documents := 0
	for i := range response.Blocks {
		if documents += len(response.Blocks[i].Content.Inline); documents > wire.MaxXMLRows {
			return Response{}, fmt.Errorf("the answer has more documents than the limit of %d", wire.MaxXMLRows)
		}
		response.Blocks[i].outer = response.Others
	}
	return response, nil
}

// decodeKind passes over services and collections in a poll's answer, which is large enough to hold millions.
func (r Request) decodeKind(decoder *xml.Decoder) (response Response, err error) {
	if r.Collection == "" {
		err = decoder.Decode(&response)
		return response, err
	}
	var poll struct {
		XMLName xml.Name
		Response
		Services    struct{} `xml:"Service_Instance"`
		Collections struct{} `xml:"Collection"`
	}
	err = decoder.Decode(&poll)
	poll.Response.XMLName = poll.XMLName
	return poll.Response, err
}

// Detail returns a status message's detail of this name, or "".
func (r Response) Detail(name string) string {
	for _, detail := range r.Details {
		if detail.Name == name {
			return strings.TrimSpace(detail.Value)
		}
	}
	return ""
}

// EstimatedWait is how long a status message asks the client to wait, or 0.
func (r Response) EstimatedWait() time.Duration {
	seconds, _ := strconv.ParseUint(r.Detail("ESTIMATED_WAIT"), 10, 32)
	return time.Duration(seconds) * time.Second
}
