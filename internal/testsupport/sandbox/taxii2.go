package sandbox

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// TAXII2Feed is the one collection under the API root /taxii2. It is seeded with five indicators, marked TLP:GREEN:
// BotnetIP, BotnetURL, MalwareMD5, an expired one and a revoked one.
const TAXII2Feed = "botnet-feed"

// TAXII2Style says which kind of TAXII 2 server the sandbox is.
type TAXII2Style int

const (
	// TAXII21 follows the 2.1 standard, and pages with next.
	TAXII21 TAXII2Style = iota
	// TAXII21ByDate gives no next, so a client must page with added_after.
	TAXII21ByDate
	// TAXII21Reference gives the same next on every page, and keeps the place itself.
	TAXII21Reference
	// TAXII20 follows the 2.0 standard: it takes "Range: items 0-49", and ignores any other spelling.
	TAXII20
	// TAXII20Reference takes only "Range: items=0-49", and gives one object fewer than asked.
	TAXII20Reference
	// TAXII20Vendor has no slash at the end of its paths, does not page, and sends no dates.
	TAXII20Vendor
	// TAXII21Vendor is the same with version=2.1 in its media types.
	TAXII21Vendor
)

// TAXII2Object is a STIX object and when it reached the server.
type TAXII2Object struct {
	Added time.Time
	JSON  json.RawMessage
}

type taxii2Store struct {
	objects []TAXII2Object // in order of arrival
	place   int            // of the reference server's one "next"
}

// SetTAXII2Objects replaces the objects of TAXII2Feed. Give them in order of arrival.
func (s *Server) SetTAXII2Objects(objects ...TAXII2Object) {
	defer s.lock()()
	s.taxii2.objects = slices.Clone(objects)
}

func (s *Server) seedTAXII2() {
	for i, indicator := range []Indicator{
		{Pattern: "[ipv4-addr:value = '" + BotnetIP + "']"},
		{Pattern: "[url:value = '" + BotnetURL + "']"},
		{Pattern: "[ipv4-addr:value = '" + ScannerIP + "']", ValidUntil: s.ago(day)},
		{Pattern: "[domain-name:value = 'cleared.example.net']", Revoked: true},
		{Pattern: "[file:hashes.MD5 = '" + MalwareMD5 + "']"},
	} {
		indicator.Marking = GreenMarking
		added := s.ago(time.Duration(5-i) * time.Hour).Add(123456 * time.Microsecond)
		s.taxii2.objects = append(s.taxii2.objects, TAXII2Object{added, indicator.JSON()})
	}
}

func (style TAXII2Style) isVendor() bool { return style == TAXII20Vendor || style == TAXII21Vendor }

func (s *Server) taxii2Routes() []route {
	const collections, objects = "/taxii2/collections", "/taxii2/collections/*/objects"
	list, read := speaking("taxii", listTAXII2Collections), speaking("stix", s.listTAXII2Objects)
	if s.options.Quirks.TAXII2.isVendor() {
		return []route{{"GET", collections, list}, {"GET", objects, read}}
	}
	addSlash := func(c call) response {
		return response{status: http.StatusPermanentRedirect, header: map[string]string{"Location": c.RawPath + "/?" + c.Query.Encode()}}
	}
	return []route{
		{"GET", collections + "/", list}, {"GET", objects + "/", read},
		{"GET", collections, addSlash}, {"GET", objects, addSlash},
	}
}

// speaking refuses every media type but the style's own.
func speaking(content string, next handler) handler {
	return func(c call) response {
		mediaType := "application/taxii+json;version=2.1"
		switch c.quirks.TAXII2 {
		case TAXII20, TAXII20Reference, TAXII20Vendor:
			mediaType = "application/vnd.oasis." + content + "+json; version=2.0"
		case TAXII21Vendor:
			mediaType = "application/vnd.oasis." + content + "+json; version=2.1"
		case TAXII21, TAXII21ByDate, TAXII21Reference:
		}
		if c.Header.Get("Accept") != mediaType {
			return taxii2Failure(http.StatusNotAcceptable, "The media type is not served.")
		}
		answer := next(c)
		answer.contentType = mediaType
		return answer
	}
}

func taxii2Failure(status int, title string) response {
	return jsonResponse(status, map[string]string{"title": title, "http_status": strconv.Itoa(status)})
}

func listTAXII2Collections(call) response {
	const list = `{"collections": [{"id": %q, "title": "Botnet indicators", "description": "Servers and samples of botnets.",
		"can_read": true, "can_write": false, "media_types": ["application/stix+json;version=2.1"]}]}`
	return document(jsonType, fmt.Appendf(nil, list, TAXII2Feed))
}

var sixDecimals = regexp.MustCompile(`\.\d{6}Z$`)

func (s *Server) listTAXII2Objects(c call) response {
	q := c.query()
	after, types := q.timestamp("added_after"), strings.Split(q.Get("match[type]"), ",")
	limit := int(q.integer("limit", unlimited, 1, unlimited))
	found := filtered(s.taxii2.objects, func(object TAXII2Object) bool {
		var head struct{ Type string }
		return object.Added.After(after) &&
			(types[0] == "" || json.Unmarshal(object.JSON, &head) == nil && slices.Contains(types, head.Type))
	})
	pageSize := c.quirks.TAXII2PageSize
	if pageSize == 0 {
		pageSize = 100
	}
	switch style := c.quirks.TAXII2; {
	case c.args[0] != TAXII2Feed:
		return taxii2Failure(http.StatusNotFound, "No such collection.")
	case q.problem != "":
		return taxii2Failure(http.StatusBadRequest, q.problem)
	case q.Has("added_after") && !sixDecimals.MatchString(q.Get("added_after")):
		return taxii2Failure(http.StatusBadRequest, "added_after must have six decimals.")
	case q.Has("next") && c.quirks.TAXII2NextExpires:
		return taxii2Failure(http.StatusBadRequest, "The next parameter is not valid.")
	case style.isVendor():
		return bundleOf(contents(found)...).costing(len(found))
	case style == TAXII20 || style == TAXII20Reference:
		return rangeOfObjects(c, found, pageSize)
	}
	return s.envelopeOfObjects(c, found, min(limit, pageSize))
}
