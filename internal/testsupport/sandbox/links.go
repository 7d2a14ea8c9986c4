package sandbox

import (
	"net/http"
	"slices"
	"time"
)

func (s *Server) linkRoutes() []route {
	return []route{
		{"GET", "/casefiles/*/linkedcasefiles", s.reading(s.listLinks)},
		{"PUT", "/casefiles/*/linkedcasefiles", s.writing(s.putLink)},
		{"DELETE", "/casefiles/*/linkedcasefiles/*", s.writing(s.deleteLink)},
	}
}

type acknowledgement struct {
	OK bool   `json:"ok"`
	ID string `json:"id"`
}

func (f *casefile) linksTo(id string) bool {
	return slices.ContainsFunc(f.links, func(l link) bool { return l.to == id })
}

func (f *casefile) link(id string) {
	if !f.linksTo(id) {
		f.links = append(f.links, link{id, time.Now()})
	}
}

func (f *casefile) unlink(id string) {
	f.links = slices.DeleteFunc(f.links, func(l link) bool { return l.to == id })
}

func (s *Server) link(from, to *casefile) {
	from.link(to.id)
	if s.options.Quirks.MutualLinks {
		to.link(from.id)
	}
}

func (s *Server) unlink(from, to *casefile) {
	from.unlink(to.id)
	if s.options.Quirks.MutualLinks {
		to.unlink(from.id)
	}
}

func (s *Server) visibleLinks(f *casefile) []link {
	return filtered(f.links, func(l link) bool { return !s.collections.byID[l.to].Hidden })
}

func (s *Server) listLinks(_ call, f *casefile) response {
	type item struct {
		summary
		Writable      bool   `json:"writable"`
		Mine          bool   `json:"mine"`
		CreatedAt     string `json:"linkCreatedAt"`
		CreatedBy     string `json:"linkCreatedBy"`
		CreatedByUUID string `json:"linkCreatedByUUID"`
	}
	links := s.visibleLinks(f)
	return ok(map[string][]item{"linkedcasefiles": mapped(links, func(l link) item {
		to := s.collections.byID[l.to]
		return item{s.summary(to), !to.ReadOnly, !to.OtherOwner, withMillis(l.created), callerOwner.Name, callerOwner.UserID}
	})}).costing(len(links))
}

func (s *Server) putLink(c call, f *casefile) response {
	body, valid := jsonBody[map[string]string](c)
	to := s.collections.byID[body["linkTo"]]
	switch {
	case !valid || body["linkTo"] == "":
		return badRequest("The body must be JSON with linkTo.")
	case to == nil:
		return noData()
	case to == f:
		return badRequest("A collection cannot link to itself.")
	case c.quirks.RepeatedLinkRefused && f.linksTo(to.id):
		return failure(http.StatusConflict, "The collections are already linked.")
	}
	s.link(f, to)
	return ok(struct {
		acknowledgement
		Found      bool     `json:"found"`
		Collection heading  `json:"collection"`
		Links      []string `json:"links"`
	}{acknowledgement{true, f.id}, true, to.heading(), mapped(f.links, func(l link) string { return l.to })}).optional()
}

func (s *Server) deleteLink(c call, f *casefile) response {
	if !f.linksTo(c.args[1]) {
		return noData()
	}
	s.unlink(f, s.collections.byID[c.args[1]])
	return ok(acknowledgement{true, f.id}).optional()
}
