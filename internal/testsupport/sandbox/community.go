package sandbox

import (
	"encoding/json"
	"fmt"
)

// The seeded extension. One more is of another brand.
const (
	ExtensionID    = "99999999999999999999999999999abc"
	ExtensionBrand = "Example SIEM"
)

func (s *Server) communityRoutes() []route {
	return []route{
		{"GET", "/tags/search", searchTags},
		{"GET", "/hub/extensions", s.listExtensions(func(call, extension) bool { return true })},
		{"GET", "/hub/extensions/*", s.listExtensions(func(c call, e extension) bool { return e.id == c.args[0] })},
		{"GET", "/hub/extensions/brand/*", s.listExtensions(func(c call, e extension) bool { return e.brand == c.args[0] })},
		{"GET", "/user/profile", s.getProfile},
	}
}

// searchTags answers in a form that is made up, since the real one is not known.
func searchTags(c call) response {
	q := c.query()
	text := q.required("q")
	if q.problem != "" {
		return badRequest(q.problem)
	}
	found := filtered([]string{"advisory", "botnet", MalwareFamily}, func(tag string) bool { return containsFold(tag, text) })
	if len(found) == 0 {
		return noData()
	}
	return ok(found).costing(len(found))
}

type extension struct{ id, brand, name string }

func (s *Server) listExtensions(matches func(call, extension) bool) handler {
	const record = `{"downloads": 1200, "value": {"app_details": {"locale": {"en": {"extension_name": %q}}},
		"app_versions": {"1.0.0": {"status": "published", "status_date": %q}}}}`
	all := []extension{{ExtensionID, ExtensionBrand, "Example Threat Feed"}, {madeID("playbooks"), "Example SOAR", "Example Playbooks"}}
	return func(c call) response {
		found := mapped(filtered(all, func(e extension) bool { return matches(c, e) }), func(e extension) json.RawMessage {
			return fmt.Appendf(nil, record, e.name, withMillis(s.ago(60*day)))
		})
		if len(found) == 0 {
			return noData()
		}
		return ok(map[string][]json.RawMessage{"extensions": found}).costing(len(found))
	}
}

func (s *Server) getProfile(call) response {
	const profile = `{"statistics": {"memberSince": %q, "numberOfCollections": 5, "numberOfComments": "2"},
		"connectionsProfile": {"name": %q, "email": "analyst@example.com"}}`
	return document(jsonType, fmt.Appendf(nil, profile, withMillis(s.ago(400*day)), UserName)).costing(1)
}
