package proxyconfig

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-threatintel/internal/proxyconfig/access"
)

// The checks here are for what a policy matches requests by. A slip in one leaves the policy in place, but never applied.

// Signs of a regular expression or of a router's {id}. "*.*" is an ordinary pattern.
var otherSyntax = regexp.MustCompile(`[^*]\.[*+]|[|\\]|\[.*\]|\{.*\}|\$$`)

func (c *checker) pathPattern(path Path, text string) {
	const several = "Give each its own element: in YAML, a line that starts with a dash."
	switch {
	case isReference(text):
	case !strings.ContainsAny(text[:1], "/*?") || text != strings.TrimSpace(text):
		c.refuseOrList(path, "can match no request",
			`Start it with a slash or a wildcard, and end it with no space, as in "/admin/*". It is not a regular expression.`)
	case strings.Contains(text, " /"):
		c.refuseOrList(path, "holds several paths in one string", several)
	case strings.Contains(text, ",/"):
		c.warn(oddValue, path, "looks like several paths in one string", several)
	case otherSyntax.MatchString(text):
		c.warn(regexPath, path, "looks like a regular expression",
			`Only * and ? are wildcards, and every other character stands for itself. Write "/admin/*" in place of "/admin/.*".`)
	}
}

func (c *checker) hostHeader(path Path, text string) {
	if !isReference(text) && (hasSpace(text) || strings.ContainsAny(text, "/,")) {
		c.refuseOrList(path, "can match no request",
			`Give one host as the Host header has it, with no scheme or path, as in "app.example.com".`)
	}
}

// httpMethods are those of HTTP and WebDAV.
var httpMethods = strings.Fields(`
	GET HEAD POST PUT PATCH DELETE OPTIONS CONNECT TRACE QUERY
	PROPFIND PROPPATCH MKCOL COPY MOVE LOCK UNLOCK REPORT SEARCH`)

func (c *checker) method(path Path, text string) {
	matches := func(method string) bool { return access.Matches(text, method) }
	if isReference(text) || slices.ContainsFunc(httpMethods, matches) {
		return
	}
	advice := `Give one method in capitals, such as "GET".`
	if hasSpace(text) || strings.Contains(text, ",") {
		c.refuseOrList(path, "can match no request", advice)
		return
	}
	if similar := nearest(text, httpMethods); similar != "" {
		advice = fmt.Sprintf("Did you mean %q? %s", similar, advice)
	}
	c.warn(undocumentedValue, path, "does not look like one HTTP method", advice)
}

// rateLimitKeys may not be all that a rule can have, so only a key close to one of them is taken for a mistake.
var rateLimitKeys = []string{"ip", "capacity", "interval", "reaction", "credential", "cookie", "header", "query"}

// rateLimitRule only warns, since the schema says no more of a rule than that it is text.
func (c *checker) rateLimitRule(path Path, text string) {
	const advice = `A rule is YAML, with lines such as "ip: true", "capacity: 3", "interval: 60" and "reaction: TEMPLATE".`
	if isReference(text) {
		return
	}
	rule, err := onlyDocument([]byte(text))
	if err != nil {
		c.warn(oddValue, path, "is not a rate limiting rule", advice)
		return
	}
	for key := range entries(rule.written) {
		if similar := nearest(key.Value, rateLimitKeys); similar != "" && similar != key.Value {
			c.warn(oddValue, path, fmt.Sprintf("seems to misspell %q", similar), advice)
			return
		}
	}
	for _, name := range []string{"capacity", "interval"} {
		if node := entry(rule.written, name); node == nil || !isCount(node.Value) {
			c.warn(oddValue, path, "gives no whole number for "+name, advice)
		}
	}
}

func isCount(text string) bool {
	_, err := strconv.ParseUint(text, 10, 64)
	return err == nil
}
