package sandbox

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// call is a request matched to a route.
type call struct {
	Request
	// args are the decoded path segments that the route's wildcards matched.
	args   []string
	quirks Quirks
}

type handler func(call) response

// route is a method and a path in which * stands for one segment. The first match wins, which lets /casefiles/group/*
// stand beside /casefiles/*/stix; http.ServeMux refuses such a pair.
type route struct {
	method, pattern string
	handle          handler
}

func (s *Server) allRoutes() []route {
	return slices.Concat(
		under(APIPath, withAccount(http.StatusUnauthorized), s.collectionRoutes(), s.contentRoutes(), s.linkRoutes()),
		under(APIPath, withAccount(http.StatusForbidden), s.categoryRoutes(), s.ipRoutes(), s.malwareRoutes(), appRoutes()),
		under(APIPath, withAccount(http.StatusForbidden), s.publicationRoutes(), s.taxiiRoutes(), s.enrichmentRoutes(), s.accountRoutes()),
		under(APIPath, withAccount(http.StatusForbidden), s.searchRoutes(), s.urlRoutes(), s.bundleRoutes(), s.communityRoutes()),
		under(APIPath, s.options.Quirks.TAXII2Login.guard, s.taxii2Routes(), s.sharingRoutes()),
		under(RSSPath, withoutCredentials, s.rssRoutes()),
		under(IDPPath, func(h handler) handler { return h }, s.identityRoutes()),
	)
}

func under(prefix string, guard func(handler) handler, areas ...[]route) []route {
	routes := slices.Concat(areas...)
	for i, r := range routes {
		routes[i] = route{r.method, prefix + r.pattern, guard(r.handle)}
	}
	return routes
}

func (s *Server) dispatch(request Request) response {
	defer s.lock()()
	answer := s.quota.charge(s.route(request))
	if s.options.Quirks.EmptyBodies && answer.bodyOptional {
		return empty(answer.status)
	}
	return answer
}

func (s *Server) route(request Request) response {
	if strings.Contains(request.RawPath, "//") {
		return failure(http.StatusUnauthorized, "Not authorized.")
	}
	segments := strings.Split(request.RawPath, "/")
	for _, r := range s.routes {
		if r.method != request.Method {
			continue
		}
		if args, matched := match(r.pattern, segments); matched {
			return r.handle(call{request, args, s.options.Quirks})
		}
	}
	if s.options.Quirks.JSONForUnknownRoutes {
		return failure(http.StatusNotFound, "Not found.")
	}
	return unknownRoute()
}

func match(pattern string, segments []string) (args []string, matched bool) {
	wanted := strings.Split(pattern, "/")
	if len(wanted) != len(segments) {
		return nil, false
	}
	for i, segment := range segments {
		decoded, err := url.PathUnescape(segment)
		switch {
		case err == nil && wanted[i] == "*" && decoded != "":
			args = append(args, decoded)
		case wanted[i] != segment:
			return nil, false
		}
	}
	return args, true
}
