package proxyconfig

import (
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// exactlyOne returns a check that an object has one, and only one, of the keys.
func exactlyOne(names ...string) func(*checker, setting) {
	return func(c *checker, object setting) {
		set := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !object.Get(name).isSet() })
		choice := "Give exactly one of " + strings.Join(names, ", ") + "."
		if len(set) > 1 {
			c.refuse(object.path.key(set[1]), "conflicts with "+c.describe(object.path.key(set[0])), choice)
		}
		if !slices.ContainsFunc(names, func(name string) bool { return object.Get(name).Kind != Null }) {
			c.refuse(object.path, "has no "+strings.Join(names, " or "), choice)
		}
	}
}

// needsWhen returns a check that an object has the keys that the value of its key calls for.
func needsWhen(key string, needed map[string][]string) func(*checker, setting) {
	return func(c *checker, object setting) {
		choice := object.Get(key).Text
		for _, name := range needed[choice] {
			if object.Get(name).Kind == Null {
				c.refuse(object.path.key(name), fmt.Sprintf("is required when %s is %q", key, choice),
					"Add it, or change "+c.describe(object.path.key(key))+".")
			}
		}
	}
}

// documented returns a check for values that the schema lists only in its prose, which its own examples do not always follow.
func documented(values ...string) func(*checker, Path, string) {
	return func(c *checker, path Path, text string) {
		if slices.Contains(values, text) || isReference(text) {
			return
		}
		advice := "The documented values are " + strings.Join(values, ", ") + "."
		if similar := nearest(text, values); similar != "" {
			advice = fmt.Sprintf("Did you mean %q?", similar)
		}
		c.warn(undocumentedValue, path, "is not a documented value", advice)
	}
}

func (c *checker) protocols(list setting) {
	items := list.items()
	for _, plain := range []string{"http", "https"} {
		index := func(name string) int { return slices.IndexFunc(items, func(s setting) bool { return s.Text == name }) }
		if proxied := index(plain + "_proxy"); proxied >= 0 && index(plain) >= 0 {
			c.refuse(items[proxied].path, "conflicts with "+c.describe(items[index(plain)].path), "Both listen on the same port. Keep one.")
		}
	}
}

// viewerAttributes takes rules or, as the only item, the name of an attribute that holds the rules.
func (c *checker) viewerAttributes(list setting) {
	if items := list.items(); len(items) > 1 {
		for _, item := range items {
			if item.isScalar() {
				c.rule(item.path, item.Text)
			}
		}
	}
}

func (c *checker) threadLimits(limits setting) {
	soft, _ := strconv.Atoi(limits.Get("soft_limit").Text)
	if hard, _ := strconv.Atoi(limits.Get("hard_limit").Text); hard > 0 && soft > hard {
		c.warn(oddValue, limits.path.key("soft_limit"), "is above hard_limit", "Requests would be refused before any warning. Lower it.")
	}
}

// zipContent catches a file name that has lost its @.
func (c *checker) zipContent(pages setting) {
	if content := pages.get("content"); pages.Get("type").Text == "zip" && content.Text != "" && !isReference(content.Text) {
		c.warn(oddValue, content.path, "is not a reference", `Name the zip file, as in "@pages.zip", or encode it after "B64:".`)
	}
}

func (c *checker) claim(claim setting) {
	if claim.Get("attr").Kind != Null {
		return
	}
	if claim.Get("text").Kind == Null {
		c.refuse(claim.path, "has no attr or text", "Give the attribute to copy, or the text to send.")
	} else if claim.Get("name").Kind == Null {
		c.refuse(claim.path.key("name"), "is required beside text", "Only a claim that copies an attribute can take its name from that.")
	}
}

func (c *checker) serviceAuthentication(authentication setting) {
	ways := slices.DeleteFunc([]string{"sso", "access_token", "ba"}, func(name string) bool { return !authentication.Get(name).isSet() })
	if len(ways) > 1 {
		c.warn(noEffect, authentication.path, "has "+strings.Join(ways, " and "), "The proxy uses only one of them. Remove the others.")
	}
}

func (c *checker) credentialURL(path Path, text string) {
	if !isReference(text) && (!strings.Contains(text, "{user}") || !strings.Contains(text, "{resource}")) {
		c.warn(oddValue, path, "lacks {user} or {resource}",
			`The proxy fills in both to find a credential, as in "/vault/{user}/{resource}".`)
	}
}

func (c *checker) hostName(path Path, text string) {
	const advice = `Give the name or IP address alone, with no scheme, port or path, as in "app.example.com".`
	switch _, err := netip.ParseAddr(strings.Trim(text, "[]")); {
	case err == nil || isReference(text) || hostPattern.MatchString(text):
	case strings.Contains(text, "://"):
		c.refuse(path, "is a URL, not a host", advice)
	default:
		c.warn(oddValue, path, "does not look like a host", advice+" A reference is "+referenceForms+".")
	}
}

func (c *checker) serverPath(path Path, text string) {
	if !isReference(text) && (text[0] != '/' || hasSpace(text)) {
		c.refuse(path, "is not a URL path", `Start it with a slash and leave out spaces, as in "/app".`)
	}
}

func (c *checker) pathSegment(path Path, text string) {
	if !isReference(text) && strings.Contains(text, "/") {
		c.warn(oddValue, path, "holds a slash", `Give one segment of a path, such as "viewer".`)
	}
}

func (c *checker) redisCollection(collection setting) {
	if interval := collection.get("health_check_interval"); interval.Text == "0" && c.isOlderThan("26.06") {
		c.refuse(interval.path, "needs version 26.06 to be 0", c.upgradeCure("26.06"))
	}
}

func (c *checker) tls(side setting) {
	customGroups(c, side)
	for _, name := range []string{"tlsv10", "tlsv11"} {
		if version := side.get(name); version.isTrue() {
			c.warn(oldTLS, version.path, "turns on a broken version of TLS", "TLS 1.0 and 1.1 are withdrawn (RFC 8996). Use 1.2 or 1.3.")
		}
	}
}

func (c *checker) cors(policy setting) {
	isAny := func(origin setting) bool { return origin.Text == "*" }
	if policy.Get("allow_credentials").isTrue() && slices.ContainsFunc(policy.get("allow_origins").items(), isAny) {
		c.warn(corsCredentials, policy.path.key("allow_origins"), `allows every origin with "*", together with credentials`,
			"Any web site that a signed-in user visits could then read these pages as that user. List the origins.")
	}
}

func (c *checker) tracing(trace setting) {
	if component := trace.get("component"); strings.HasPrefix(component.Text, "pdweb.snoop") && trace.Get("level").Text != "0" {
		c.warn(snoopTracing, component.path, "traces whole requests and responses with pdweb.snoop",
			"Passwords, tokens and cookies are written to the trace file. Remove it once the fault is found.")
	}
}
