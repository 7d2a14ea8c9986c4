package sandbox

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const taxii21Type = "application/taxii+json;version=2.1"

// sharingRoutes are a TAXII 2.1 API root that takes writes. Every path ends in a slash.
func (s *Server) sharingRoutes() []route {
	routes := []route{
		{"GET", "/", describeSharingRoot},
		{"GET", "/collections/", s.listShared},
		{"GET", "/collections/*/", s.withShared(describeShared)},
		{"GET", "/collections/*/objects/", s.withShared(listSharedObjects)},
		{"POST", "/collections/*/objects/", s.withShared(s.addObjects)},
		{"GET", "/status/*/", s.getJob},
	}
	return under(SharingRoot, func(next handler) handler {
		return func(c call) response {
			if c.Header.Get("Accept") != taxii21Type {
				return taxii2Failure(http.StatusNotAcceptable, "The media type is not served.")
			}
			answer := next(c)
			answer.contentType = taxii21Type
			return answer
		}
	}, routes)
}

func (s *Server) withShared(next func(call, *sharedCollection) response) handler {
	return func(c call) response {
		if collection := s.sharing.collections[c.args[0]]; collection != nil {
			return next(c, collection)
		}
		return taxii2Failure(http.StatusNotFound, "No such collection.")
	}
}

func describeSharingRoot(c call) response {
	return ok(struct {
		Title            string   `json:"title"`
		Versions         []string `json:"versions"`
		MaxContentLength int      `json:"max_content_length"`
	}{"Sharing", []string{taxii21Type}, c.quirks.Sharing.advertisedLength()})
}

type sharedDescription struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	CanRead  bool   `json:"can_read"`
	CanWrite bool   `json:"can_write"`
}

func (c *sharedCollection) described(id string) sharedDescription {
	return sharedDescription{id, strings.ReplaceAll(id, "-", " "), c.canRead, c.canWrite}
}

func describeShared(c call, collection *sharedCollection) response {
	return ok(collection.described(c.args[0]))
}

func (s *Server) listShared(call) response {
	describe := func(id string) sharedDescription { return s.sharing.collections[id].described(id) }
	return ok(map[string][]sharedDescription{"collections": mapped([]string{TAXII2Shared, TAXII2Inbox, TAXII2Archive}, describe)})
}

// listSharedObjects gives the latest version of each object.
func listSharedObjects(c call, collection *sharedCollection) response {
	q := c.query()
	after, types := q.timestamp("added_after"), strings.Split(q.Get("match[type]"), ",")
	size := min(int(q.integer("limit", unlimited, 1, unlimited)), cmp.Or(c.quirks.TAXII2PageSize, 1000))
	start := int(q.integer("next", 0, 0, int64(len(collection.objects))))
	switch {
	case !collection.canRead:
		return taxii2Failure(http.StatusForbidden, "The collection cannot be read.")
	case q.problem != "":
		return taxii2Failure(http.StatusBadRequest, q.problem)
	}
	var (
		found    []TAXII2Object
		envelope struct {
			More    bool              `json:"more,omitempty"`
			Next    string            `json:"next,omitempty"`
			Objects []json.RawMessage `json:"objects,omitempty"`
		}
	)
	for i, o := range collection.objects[start:] {
		wanted := o.added.Truncate(time.Microsecond).After(after) && (types[0] == "" || slices.Contains(types, o.Type))
		if !wanted || !collection.isLatest(o) {
			continue
		}
		if envelope.More = len(found) == size; envelope.More {
			envelope.Next = strconv.Itoa(start + i)
			break
		}
		found = append(found, TAXII2Object{o.added, o.JSON})
	}
	envelope.Objects = contents(found)
	return withArrivals(ok(envelope), found)
}
