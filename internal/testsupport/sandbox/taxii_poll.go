package sandbox

import (
	"cmp"
	"encoding/xml"
	"regexp"
	"strconv"
	"time"
)

const taxiiTime = "2006-01-02T15:04:05.999999Z07:00"

// pollResult is fixed when the poll arrives, so that its parts agree.
type pollResult struct {
	collection string
	begin, end time.Time
	blocks     []TAXIIBlock
}

var tooPrecise = regexp.MustCompile(`\.\d{7}`)

func pollTimestamp(text *string, fallback time.Time) (t time.Time, valid bool) {
	if text == nil {
		return fallback, true
	}
	t, err := time.Parse(time.RFC3339, *text)
	return t, err == nil && !tooPrecise.MatchString(*text)
}

func (s *Server) poll(request taxiiRequest, quirks Quirks) response {
	begin, beginValid := pollTimestamp(request.Begin, time.Time{})
	end, endValid := pollTimestamp(request.End, time.Now())
	blocks, found := s.taxii.blocks[request.Collection]
	wait := statusDetail{"ESTIMATED_WAIT", "1"}
	switch {
	case !beginValid || !endValid:
		return request.status("BAD_MESSAGE", "A timestamp needs a zone, and has at most six fractional digits.")
	case request.End != nil && !end.After(begin):
		return request.status("BAD_MESSAGE", "The end must be after the begin.")
	case (request.Parameters == nil) == (request.Subscription == nil):
		return request.status("BAD_MESSAGE", "A poll takes either Poll_Parameters or a Subscription_ID.")
	case !found:
		return request.status("NOT_FOUND", "There is no such collection.", statusDetail{"ITEM", request.Collection})
	case quirks.TAXIIPending && (request.Parameters == nil || !request.Parameters.AllowAsynch):
		return request.status("FAILURE", "The result takes time, and the poll does not allow that.")
	case s.taxii.retries < quirks.TAXIIRetries:
		s.taxii.retries++
		return request.status("RETRY", "The service is busy.", wait)
	}
	s.taxii.retries = 0
	request.ResultID, request.Part = "result#"+strconv.Itoa(len(s.taxii.results)+1), 1
	s.taxii.results[request.ResultID] = pollResult{
		request.Collection, begin, end, filtered(blocks, func(b TAXIIBlock) bool { return b.Time.After(begin) && !b.Time.After(end) }),
	}
	if quirks.TAXIIPending {
		return request.status("PENDING", "The result is being prepared.",
			wait, statusDetail{"RESULT_ID", request.ResultID}, statusDetail{"WILL_PUSH", "false"})
	}
	return s.fulfil(request, quirks)
}

type contentBlock struct {
	Binding contentBinding `xml:"Content_Binding"`
	Content innerXML       `xml:"Content"`
	Label   string         `xml:"Timestamp_Label"`
}

type innerXML struct {
	XML string `xml:",innerxml"`
}

func (b TAXIIBlock) served(collection string, quirks Quirks) contentBlock {
	content := cmp.Or(b.Content, stixPackage(collection, "", b.Keys))
	if quirks.TAXIIEscaped {
		content = escaped(xml.Header + content)
	}
	return contentBlock{contentBinding{stixBinding}, innerXML{content}, b.Time.UTC().Format(taxiiTime)}
}

type pollResponse struct {
	taxiiMessage
	Collection string         `xml:"collection_name,attr"`
	More       bool           `xml:"more,attr,omitempty"`
	ResultID   string         `xml:"result_id,attr,omitempty"`
	Part       int            `xml:"result_part_number,attr,omitempty"`
	Begin      string         `xml:"Exclusive_Begin_Timestamp,omitempty"`
	End        string         `xml:"Inclusive_End_Timestamp"`
	Count      int            `xml:"Record_Count"`
	Blocks     []contentBlock `xml:"Content_Block"`
}

func (s *Server) fulfil(request taxiiRequest, quirks Quirks) response {
	result, found := s.taxii.results[request.ResultID]
	if !found || result.collection != request.Collection {
		return request.status("NOT_FOUND", "There is no such result.", statusDetail{"ITEM", request.ResultID})
	}
	size := cmp.Or(quirks.TAXIIPartSize, len(result.blocks), 1)
	parts := max(1, (len(result.blocks)+size-1)/size)
	if request.Part < 1 || request.Part > parts {
		return request.status("INVALID_RESPONSE_PART", "There is no such part.", statusDetail{"MAX_PART_NUMBER", strconv.Itoa(parts)})
	}
	answer := pollResponse{
		taxiiMessage: request.reply("Poll_Response"), Collection: result.collection,
		End: result.end.UTC().Format(taxiiTime), Count: len(result.blocks),
	}
	if !result.begin.IsZero() {
		answer.Begin = result.begin.UTC().Format(taxiiTime)
	}
	if parts > 1 {
		answer.More, answer.ResultID, answer.Part = request.Part < parts, request.ResultID, request.Part
	}
	blocks := paged(result.blocks, page{(request.Part - 1) * size, size})
	answer.Blocks = mapped(blocks, func(b TAXIIBlock) contentBlock { return b.served(result.collection, quirks) })
	return taxiiResponse(answer).costing(len(blocks))
}
