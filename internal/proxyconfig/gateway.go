package proxyconfig

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// gateway is the whole configuration, put together from its documents. The checks here compare its parts with each other.
type gateway struct {
	// sections holds each top-level key but the version and the resource servers.
	sections map[string]setting
	// serverLists holds the resource_servers of each document that has some.
	serverLists []setting
	// oauth and oidc are the keys of identity, or the arguments that proxy_identity has for them.
	oauth, oidc setting
	// incomplete says that a document is unknown or unreadable, so that any section may yet appear.
	incomplete bool
}

func (g gateway) section(name string) setting {
	found, has := g.sections[name]
	if !has && g.incomplete {
		found.Kind = Unknown
	}
	return found
}

func (g gateway) servers() []setting {
	var servers []setting
	for _, list := range g.serverLists {
		servers = append(servers, list.items()...)
	}
	return servers
}

func (c *checker) gateway(g gateway) {
	servers := g.servers()
	c.methods(g)
	c.serverAddresses(servers)
	c.endpointNames(g, servers)
	c.serviceNames(g, servers)
	c.ruleNames(g)
}

// unique refuses each value that an earlier one has.
func (c *checker) unique(values []setting, advice string) {
	first := map[string]Path{}
	for _, value := range values {
		if earlier, seen := first[value.Text]; seen {
			key := cmp.Or(value.path[len(value.path)-1].Name, "value")
			if !earlier.inDocument() {
				earlier = earlier[:len(earlier)-1]
			}
			c.refuse(value.path, "repeats the "+key+" of "+c.describe(earlier), advice)
		} else if value.Text != "" {
			first[value.Text] = value.path
		}
	}
}

func (c *checker) serverAddresses(servers []setting) {
	const advice = "Only one resource server can answer there. To balance load, list several servers in one resource server."
	paths := collect(servers, "path")
	for i, path := range paths {
		if len(path.Text) > 1 {
			paths[i].Text = strings.TrimSuffix(path.Text, "/")
		}
	}
	var hosts []setting
	for _, server := range servers {
		hosts = append(hosts, hostsOf(server)...)
	}
	c.unique(paths, advice)
	c.unique(hosts, advice)
}

// hostsOf returns a resource server's virtual host and its aliases, each once and in lower case.
func hostsOf(server setting) []setting {
	var hosts []setting
	seen := map[string]bool{}
	for _, host := range slices.Concat(server.get("virtual_host").items(), server.get("aliases").items()) {
		if !host.isUndecided() {
			host.Text = strings.ToLower(host.Text)
		}
		if !seen[host.Text] {
			hosts, seen[host.Text] = append(hosts, host), true
		}
	}
	return hosts
}

// nameSet holds the names that a list defines or uses.
type nameSet struct {
	names map[string]bool
	// open says that one of them is unknown or a reference, and so could be any name.
	open bool
}

func namesOf(values []setting) nameSet {
	set := nameSet{names: map[string]bool{}}
	for _, value := range values {
		set.names[value.Text] = true
		set.open = set.open || value.isUndecided()
	}
	return set
}

func (s nameSet) mayHave(name string) bool { return s.open || s.names[name] }

// refuseUndefined refuses each use of a name that is not among those defined.
func (c *checker) refuseUndefined(uses []setting, defined nameSet, kind, list string) {
	for _, use := range uses {
		// An item of a list was already refused for its type.
		if !use.isScalar() || use.isUndecided() || use.path[len(use.path)-1].IsIndex || defined.mayHave(use.Text) {
			continue
		}
		advice := "Add an entry of that name to " + list + ", or correct the name."
		if c.errors < maxProblems && len(defined.names) < maxProblems {
			if similar := quotedName(nearest(use.Text, slices.Sorted(maps.Keys(defined.names)))); similar != "" {
				advice = "Did you mean" + similar + "? " + advice
			}
		}
		c.refuse(use.path, "names the undefined "+kind+quotedName(use.Text), advice)
	}
}

func (c *checker) endpointNames(g gateway, servers []setting) {
	uses, endpoints := collect(servers, "identity", "oauth"), g.oauth.items()
	list := "identity.oauth"
	if len(g.oauth.path) == 1 {
		list = g.oauth.path.String()
	}
	c.refuseUndefined(uses, namesOf(collect(endpoints, "name")), "endpoint", list)

	// With no resource servers in sight, they are in a file that the provider was not given.
	if len(servers) == 0 || g.incomplete {
		return
	}
	used := namesOf(uses)
	for _, endpoint := range endpoints {
		name := endpoint.Get("name")
		if endpoint.Get("restricted").isTrue() && name.Text != "" && !name.isUndecided() && !used.mayHave(name.Text) {
			c.warn(noEffect, endpoint.path.key("restricted"), "is set, but no resource server names the endpoint",
				"None of the resource servers given here can use it. Give its name as one's identity.oauth, or remove restricted.")
		}
	}
}

func (c *checker) serviceNames(g gateway, servers []setting) {
	services, server := []setting{g.section("services")}, []setting{g.section("server")}
	c.refuseUndefined(
		slices.Concat(collect(servers, "identity_headers", "basic_auth", "service"),
			collect(servers, "forms_login", "login_resources", "service")),
		namesOf(collect(services, "credential", "name")), "credential service", "services.credential")

	// Up to version 21.09 the collections stood under server.session.redis.
	redis := slices.Concat(collect(services, "redis"), collect(server, "session", "redis"))
	collections := collect(redis, "collections", "name")
	c.refuseUndefined(slices.Concat(collect(redis, "default_collection"), collect(server, "rate_limiting", "redis", "collection_name")),
		namesOf(collections), "Redis collection", "services.redis.collections")

	needService := func(user setting, service string) {
		if g.section("services").Get(service).Kind == Null {
			c.warn(missingKey, user.path, "needs services."+service,
				fmt.Sprintf("Nothing defines that service. Add services.%s, or remove this.", service))
		}
	}
	if enabled := g.section("server").get("session", "redis", "enabled"); enabled.isTrue() {
		needService(enabled, "redis")
	}
	for _, kerberos := range collect(servers, "identity_headers", "kerberos") {
		if kerberos.isSet() {
			needService(kerberos, "kerberos")
		}
	}
}
