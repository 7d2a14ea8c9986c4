package sandbox

import (
	"net/http"
	"slices"
	"strings"
	"time"
)

func (s *Server) collectionRoutes() []route {
	return []route{
		{"GET", "/casefiles", s.listCollections(func(f *casefile) bool { return !f.OtherOwner })},
		{"GET", "/casefiles/public", s.listPublic},
		{"GET", "/casefiles/public/paginated", s.pagePublic},
		{"GET", "/casefiles/shared", s.listCollections(func(f *casefile) bool { return f.OtherOwner && !f.Public })},
		{"GET", "/casefiles/group/*", s.listGroup},
		{"GET", "/casefiles/public/fulltext", s.searchCollections(func(f *casefile) bool { return f.Public })},
		{"GET", "/casefiles/private/fulltext", s.searchCollections(func(f *casefile) bool { return !f.OtherOwner || !f.Public })},
		{"GET", "/casefiles/*", s.reading(s.getCollection)},
		{"POST", "/casefiles", unlessGone(s.createCollection)},
		{"DELETE", "/casefiles/*", unlessGone(s.writing(s.deleteCollection))},
	}
}

// reading finds the collection that the first wildcard names.
func (s *Server) reading(next func(call, *casefile) response) handler {
	return func(c call) response {
		switch file := s.collections.byID[c.args[0]]; {
		case file == nil:
			return noData()
		case file.Hidden:
			return empty(http.StatusForbidden)
		default:
			return next(c, file)
		}
	}
}

func (s *Server) writing(next func(call, *casefile) response) handler {
	return s.reading(func(c call, file *casefile) response {
		if file.ReadOnly {
			return empty(http.StatusForbidden)
		}
		return next(c, file)
	})
}

func unlessGone(next handler) handler {
	return func(c call) response {
		if c.quirks.CreateDeleteGone {
			return unknownRoute()
		}
		return next(c)
	}
}

type owner struct {
	Name     string `json:"name"`
	UserID   string `json:"userid,omitempty"`
	UUID     string `json:"uuid,omitempty"`
	Verified string `json:"verified,omitempty"`
}

var (
	callerOwner = owner{Name: "Example SOC", UserID: "https://id.example.com/soc"}
	otherOwner  = owner{Name: "Example Research", UserID: "https://id.example.org/research", Verified: "expert"}
)

func (f *casefile) owner() owner {
	if f.OtherOwner {
		return otherOwner
	}
	return callerOwner
}

func (f *casefile) sharing() string {
	switch {
	case f.Public:
		return "public"
	case f.Shared || f.OtherOwner || f.Group != "":
		return "shared"
	default:
		return "off"
	}
}

type tlpColor struct {
	Name        string `json:"tlpColorName"`
	Code        string `json:"tlpColorCode"`
	UserDefined bool   `json:"tlpIsUserDefined"`
}

func (f *casefile) tlpColor() *tlpColor {
	switch f.TLP {
	case "":
		return nil
	case "TLP_NOT_SPECIFIED":
		return &tlpColor{f.TLP, "NO_COLOR", false}
	default:
		return &tlpColor{f.TLP, strings.ToLower(strings.TrimPrefix(f.TLP, "TLP_")), true}
	}
}

// heading is the part that every shape of a collection shares.
type heading struct {
	ID      string `json:"caseFileID"`
	Created string `json:"created"`
	Title   string `json:"title"`
}

func (f *casefile) heading() heading { return heading{f.id, withMillis(f.created), f.Title} }

// summary is the part that the record and the lists share.
type summary struct {
	heading
	Owner  owner     `json:"owner"`
	Shared string    `json:"shared"`
	TLP    *tlpColor `json:"tlpColor,omitempty"`
	Tags   []string  `json:"tags,omitempty"`
	People int       `json:"nPeople"`
	Groups int       `json:"nGroups"`
	Links  []heading `json:"links"`
}

func (s *Server) summary(f *casefile) summary {
	result := summary{heading: f.heading(), Owner: f.owner(), Shared: f.sharing(), TLP: f.tlpColor(), Tags: f.Tags}
	result.Links = mapped(s.visibleLinks(f), func(l link) heading { return s.collections.byID[l.to].heading() })
	if result.Shared == "shared" {
		result.People = 3
	}
	if f.Group != "" {
		result.Groups = 1
	}
	return result
}

func (s *Server) getCollection(c call, f *casefile) response {
	type contents struct {
		Wiki    *string  `json:"wiki"`
		Reports []report `json:"reports"`
	}
	record := struct {
		summary
		Contents  contents `json:"contents"`
		Writeable bool     `json:"writeable"`
		Deletable bool     `json:"deletable"`
		Mine      bool     `json:"mine"`
	}{s.summary(f), contents{Reports: []report{}}, !f.ReadOnly, !f.ReadOnly && !f.OtherOwner, !f.OtherOwner}
	record.Owner.UUID, record.Owner.UserID = record.Owner.UserID, ""
	if f.Wiki != "" {
		record.Contents.Wiki = &f.Wiki
	}
	if c.quirks.KeyPlace == KeysInContents {
		f.keys.countRead(c.quirks)
		record.Contents.Reports = mapped(f.keys.visible(c.quirks), func(k Key) report { return k.report(c.quirks) })
	}
	return ok(record).costing(1).listing(len(record.Contents.Reports))
}

func casefiles[T any](s *Server, keep func(*casefile) bool, shape func(*casefile) T) response {
	kept := filtered(s.collections.all, func(f *casefile) bool { return !f.Hidden && keep(f) })
	return ok(map[string][]T{"casefiles": mapped(kept, shape)}).costing(len(kept))
}

func (s *Server) listCollections(keep func(*casefile) bool) handler {
	type item struct {
		summary
		Writable bool           `json:"writable"`
		Reports  map[string]int `json:"reports"`
	}
	return func(c call) response {
		return casefiles(s, keep, func(f *casefile) item { return item{s.summary(f), !f.ReadOnly, f.reportCounts(c.quirks)} })
	}
}

func (s *Server) publicCollections() []*casefile {
	return filtered(s.collections.all, func(f *casefile) bool { return f.Public && !f.Hidden })
}

func (s *Server) listPublic(c call) response {
	public := s.publicCollections()
	if c.quirks.PublicListLatest {
		public = public[max(len(public)-1, 0):]
	}
	return s.listCollections(func(f *casefile) bool { return slices.Contains(public, f) })(c)
}

func (s *Server) pagePublic(c call) response {
	q := c.query()
	public := paged(s.publicCollections(), q.page(20, 200))
	switch {
	case c.quirks.PublicListUnpaged:
		return unknownRoute()
	case q.problem != "":
		return badRequest(q.problem)
	}
	return s.listCollections(func(f *casefile) bool { return slices.Contains(public, f) })(c)
}

func (f *casefile) reportCounts(quirks Quirks) map[string]int {
	counts := map[string]int{}
	for _, key := range f.keys.visible(quirks) {
		counts[key.Type]++
	}
	for range f.listedUploads() {
		counts["file"]++
	}
	return counts
}

func (s *Server) listGroup(c call) response {
	type item struct {
		heading
		Writable bool   `json:"writable"`
		Owner    string `json:"owner"`
	}
	return casefiles(s,
		func(f *casefile) bool { return f.Group == c.args[0] },
		func(f *casefile) item { return item{f.heading(), !f.ReadOnly, f.owner().UserID} })
}

func (s *Server) searchCollections(scope func(*casefile) bool) handler {
	type hit struct {
		heading
		Owner      owner     `json:"owner"`
		Shared     bool      `json:"shared"`
		TLP        *tlpColor `json:"tlpColor,omitempty"`
		Tags       []string  `json:"tags,omitempty"`
		TotalVotes int       `json:"totalVotes"`
	}
	return func(c call) response {
		q := c.query()
		text := q.required("q")
		if q.problem != "" {
			return badRequest(q.problem)
		}
		return casefiles(s,
			func(f *casefile) bool { return scope(f) && containsFold(f.Title+"\n"+f.Wiki, text) },
			func(f *casefile) hit {
				return hit{f.heading(), f.owner(), f.sharing() != "off", f.tlpColor(), f.Tags, len(f.Tags)}
			})
	}
}

func (s *Server) createCollection(c call) response {
	body, valid := jsonBody[struct {
		Title    string `json:"title"`
		Contents *struct {
			Wiki string `json:"wiki"`
		} `json:"contents"`
	}](c)
	if !valid || strings.TrimSpace(body.Title) == "" || body.Contents == nil {
		return badRequest("The body must be JSON with title and contents.")
	}
	file := s.collections.add("", Collection{Title: body.Title, Wiki: body.Contents.Wiki, TLP: "TLP_NOT_SPECIFIED"}, time.Now())
	return ok(map[string]string{"caseFileID": file.id})
}

func (s *Server) deleteCollection(_ call, f *casefile) response {
	if f.OtherOwner {
		return empty(http.StatusForbidden)
	}
	s.collections.remove(f)
	return ok(acknowledgement{true, f.id}).optional()
}
