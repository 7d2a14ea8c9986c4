package sandbox

import (
	"cmp"
	"encoding/xml"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	taxiiNamespace = "http://taxii.mitre.org/messages/taxii_xml_binding-1.1"
	taxiiBinding   = "urn:taxii.mitre.org:message:xml:1.1"
	taxiiServices  = "urn:taxii.mitre.org:services:1.1"
	taxiiProtocol  = "urn:taxii.mitre.org:protocol:https:1.0"
	stixBinding    = "urn:stix.mitre.org:xml:1.2"
	// taxiiAddress is advertised in place of the sandbox's own, since a client must not follow it.
	taxiiAddress = "https://taxii.example.com/ti"
)

var (
	taxiiHeaders = map[string]string{
		"X-TAXII-Content-Type": taxiiBinding, "X-TAXII-Services": taxiiServices, "X-TAXII-Protocol": taxiiProtocol,
	}
	taxiiEndpoint = endpoint{taxiiProtocol, taxiiAddress, taxiiBinding}
)

// TAXIIBlock is a content block of a TAXII collection. The protection feed of the same name lists its Keys.
type TAXIIBlock struct {
	// Time is what a poll's time filter sees; it defaults to now.
	Time time.Time
	// Keys are served as a STIX 1.2 package.
	Keys []Key
	// Content, if set, is served in place of that package: XML with no declaration.
	Content string
}

type taxiiStore struct {
	blocks  map[string][]TAXIIBlock
	results map[string]pollResult
	retries int
}

// SetTAXIIBlocks replaces the content of a TAXII collection, or adds the collection.
func (s *Server) SetTAXIIBlocks(collection string, blocks []TAXIIBlock) {
	defer s.lock()()
	now := time.Now()
	s.taxii.blocks[collection] = mapped(blocks, func(b TAXIIBlock) TAXIIBlock {
		return TAXIIBlock{cmp.Or(b.Time, now).Truncate(time.Microsecond), slices.Clone(b.Keys), b.Content}
	})
}

func (s *Server) taxiiRoutes() []route {
	return []route{
		{"POST", cmp.Or(s.options.Quirks.TAXIIPath, "/ti"), s.exchange},
		{"GET", "/xfti/*/*", s.getProtectionFeed},
		{"GET", "/xfti/*/*/*", s.getProtectionFeed},
	}
}

// taxiiRequest has the fields of every kind of request.
type taxiiRequest struct {
	XMLName      xml.Name
	ID           string  `xml:"message_id,attr"`
	Collection   string  `xml:"collection_name,attr"`
	ResultID     string  `xml:"result_id,attr"`
	Part         int     `xml:"result_part_number,attr"`
	Begin        *string `xml:"Exclusive_Begin_Timestamp"`
	End          *string `xml:"Inclusive_End_Timestamp"`
	Subscription *string `xml:"Subscription_ID"`
	Parameters   *struct {
		AllowAsynch bool `xml:"allow_asynch,attr"`
	} `xml:"Poll_Parameters"`
}

type taxiiMessage struct {
	element      string
	ID           string `xml:"message_id,attr"`
	InResponseTo string `xml:"in_response_to,attr"`
}

func (r taxiiRequest) reply(element string) taxiiMessage {
	return taxiiMessage{element, "urn:uuid:" + madeUUID(element, r.ID), cmp.Or(r.ID, "0")}
}

func (m taxiiMessage) root() xml.Name { return xml.Name{Space: taxiiNamespace, Local: m.element} }

func taxiiResponse(message interface{ root() xml.Name }) response {
	answer := xmlResponse("application/xml", message.root(), message)
	answer.header = taxiiHeaders
	return answer
}

type statusDetail struct {
	Name  string `xml:"name,attr"`
	Value string `xml:",chardata"`
}

// status reports a failure as TAXII does, with HTTP 200.
func (r taxiiRequest) status(statusType, message string, details ...statusDetail) response {
	type detailList struct {
		Details []statusDetail `xml:"Detail"`
	}
	var list *detailList
	if len(details) > 0 {
		list = &detailList{details}
	}
	return taxiiResponse(struct {
		taxiiMessage
		Type    string      `xml:"status_type,attr"`
		Details *detailList `xml:"Status_Detail"`
		Message string      `xml:"Message"`
	}{r.reply("Status_Message"), statusType, list, message})
}

func (c call) wrongTAXIIHeader() string {
	if c.mediaType() != "application/xml" {
		return "Content-Type"
	}
	if accept := c.Header.Get("Accept"); accept != "" && accept != "*/*" && !strings.Contains(accept, "application/xml") {
		return "Accept"
	}
	if accept := c.Header.Get("X-TAXII-Accept"); accept != "" && accept != taxiiBinding {
		return "X-TAXII-Accept"
	}
	for name, value := range taxiiHeaders {
		if c.Header.Get(name) != value {
			return name
		}
	}
	return ""
}

func (s *Server) exchange(c call) response {
	request := taxiiRequest{Part: 1}
	if header := c.wrongTAXIIHeader(); header != "" {
		return request.status("BAD_MESSAGE", "The header "+header+" is missing or wrong.")
	}
	if xml.Unmarshal(c.Body, &request) != nil || request.XMLName.Space != taxiiNamespace || request.ID == "" {
		return request.status("BAD_MESSAGE", "The body is not a TAXII 1.1 message with a message_id.")
	}
	switch request.XMLName.Local {
	case "Discovery_Request":
		return discover(request)
	case "Collection_Information_Request":
		return s.describeTAXIICollections(request)
	case "Poll_Request":
		return s.poll(request, c.quirks)
	case "Poll_Fulfillment":
		return s.fulfil(request, c.quirks)
	default:
		return request.status("BAD_MESSAGE", "This kind of message is not served.")
	}
}

type endpoint struct {
	Protocol string `xml:"Protocol_Binding"`
	Address  string `xml:"Address"`
	Binding  string `xml:"Message_Binding"`
}

type contentBinding struct {
	ID string `xml:"binding_id,attr"`
}

func discover(request taxiiRequest) response {
	type service struct {
		Type      string `xml:"service_type,attr"`
		Version   string `xml:"service_version,attr"`
		Available bool   `xml:"available,attr"`
		endpoint
	}
	services := mapped([]string{"DISCOVERY", "COLLECTION_MANAGEMENT", "POLL"}, func(serviceType string) service {
		return service{serviceType, taxiiServices, true, taxiiEndpoint}
	})
	return taxiiResponse(struct {
		taxiiMessage
		Services []service `xml:"Service_Instance"`
	}{request.reply("Discovery_Response"), services})
}

func (s *Server) describeTAXIICollections(request taxiiRequest) response {
	type collection struct {
		Name        string         `xml:"collection_name,attr"`
		Type        string         `xml:"collection_type,attr"`
		Available   bool           `xml:"available,attr"`
		Description string         `xml:"Description"`
		Binding     contentBinding `xml:"Content_Binding"`
		Polling     endpoint       `xml:"Polling_Service"`
	}
	collections := mapped(slices.Sorted(maps.Keys(s.taxii.blocks)), func(name string) collection {
		return collection{name, "DATA_FEED", true, "Indicators of the feed " + name, contentBinding{stixBinding}, taxiiEndpoint}
	})
	return taxiiResponse(struct {
		taxiiMessage
		Collections []collection `xml:"Collection"`
	}{request.reply("Collection_Information_Response"), collections})
}

func (s *Server) getProtectionFeed(c call) response {
	blocks, found := s.taxii.blocks["ti."+strings.Join(c.args, ".")]
	if !found {
		return noData()
	}
	values := []string{}
	for _, block := range blocks {
		values = append(values, mapped(block.Keys, func(k Key) string { return expanded(k.Value) })...)
	}
	return ok(struct {
		FeedCategory, FeedType, Version, CreationDate, IndicatorCount string

		Data []string `json:"data"`
	}{c.args[0], c.args[1], "0000000042", withMillis(s.ago(time.Hour)), strconv.Itoa(len(values)), values}).costing(len(values))
}
