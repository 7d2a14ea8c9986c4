package proxyconfig

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-threatintel/internal/proxyconfig/access"
)

// ExpectBlock is the block of proxy_config that states the decision on one request.
const ExpectBlock = "expect"

// expectation is an expect block that is well formed and wholly known.
type expectation struct {
	path     Path
	request  access.Request
	decision access.Action
}

var expectKeys = sectionList(ExpectBlock,
	str("path").required().check((*checker).requestTarget),
	str("method").check((*checker).requestMethod),
	str("host").check((*checker).redirectHost),
	actionKey.named("decision"),
)

func (c *checker) requestTarget(path Path, text string) {
	before, _, _ := strings.Cut(text, "?")
	if text[0] != '/' || hasSpace(text) || strings.Contains(text, "#") || strings.Contains(before, "*") {
		c.refuse(path, "is not the path of a request", `Give one request as its request line has it, such as "/admin/users?page=2": `+
			"a slash first, and no host, wildcard, space or fragment.")
	}
}

var methodName = regexp.MustCompile(`^[A-Z][A-Z_-]*$`)

func (c *checker) requestMethod(path Path, text string) {
	if !methodName.MatchString(text) {
		c.refuse(path, "is not one HTTP method", `Give one method in capitals, such as "POST".`)
	} else {
		c.method(path, text)
	}
}

// readExpectations refuses the blocks that are malformed, and returns those that can be evaluated now.
func (c *checker) readExpectations(blocks setting) []expectation {
	var expectations []expectation
	for _, block := range blocks.items() {
		errors := c.errors
		c.field(expectKeys.element(), setting{withoutKeys(block.Value, "user"), block.path})
		user := c.readUser(block.get("user"))
		if c.errors == errors && !block.hasUnknown() {
			request := access.Request{
				Target: block.Get("path").Text, Method: cmp.Or(block.Get("method").Text, "GET"), Host: block.Get("host").Text, User: user,
			}
			decision := access.Action(strings.ToLower(block.Get("decision").Text))
			expectations = append(expectations, expectation{block.path, request, decision})
		}
	}
	return expectations
}

func (c *checker) readUser(user setting) map[string][]string {
	if !user.isSet() {
		return nil
	}
	attributes := map[string][]string{}
	for name, values := range user.Fields {
		for _, value := range values.Items {
			attributes[name] = append(attributes[name], value.Text)
		}
		if name == "" || values.Kind == Null || slices.ContainsFunc(values.Items, Value.isEmpty) {
			c.refuse(user.path, "has an attribute with no name or a null value",
				`Give each attribute a list of strings, as in { groups = ["admin"] }. Leave out one that the user lacks.`)
			break
		}
	}
	return attributes
}

// expectation refuses one that fails whatever the apply brings.
func (c *checker) expectation(e expectation, set *policySet, gateways []*access.Gateway) {
	var (
		target  string
		verdict access.Verdict
	)
	for _, g := range slices.Backward(gateways) {
		if e.decision == access.Deny {
			target, verdict = g.CheckDenial(e.request)
		} else {
			target, verdict = e.request.Target, g.Decide(e.request)
		}
		if verdict.Action == e.decision {
			return
		}
	}
	request := e.request.Method + " " + urlQuerySecret.ReplaceAllString(target, "${1}"+masked)
	if e.request.Host != "" {
		request += " on " + e.request.Host
	}
	advice := "The request is from " + describeUser(e.request.User) + ". "
	if target != e.request.Target {
		advice += "It is denied as written, but a deny must also hold with a query string added. "
	}
	c.refuse(e.path, fmt.Sprintf("fails: the decision on %s is %s, not %s", request, verdict.Action, e.decision),
		advice+c.explain(verdict, set))
}

func describeUser(attributes map[string][]string) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		var values []string
		for _, value := range attributes[name] {
			values = append(values, strconv.Quote(value))
		}
		if secretEntry.MatchString(name) {
			values = []string{masked}
		}
		parts = append(parts, fmt.Sprintf("%q = [%s]", name, strings.Join(values, ", ")))
	}
	switch {
	case attributes == nil:
		return "someone who is not signed in"
	case len(parts) == 0:
		return "a signed-in user with no attributes"
	default:
		return "a signed-in user with " + strings.Join(parts, ", ")
	}
}

func (c *checker) explain(verdict access.Verdict, set *policySet) string {
	decider := func(index int) string {
		if index == access.NoPolicy {
			return "the proxy's default"
		}
		return c.describePolicy(set, index)
	}
	if verdict.Open == nil {
		return "It is decided by " + decider(verdict.Policy) + ". Correct the policies, or the expectation if this is meant."
	}
	text := "It is not known " + verdict.Open.Question + "."
	if verdict.Policy != access.NoPolicy {
		text += " That matters for " + decider(verdict.Policy) + "."
	}
	var readings []string
	for _, outcome := range verdict.Possible {
		readings = append(readings, fmt.Sprintf("%s, by %s", outcome.Action, decider(outcome.Policy)))
	}
	if len(readings) > 0 {
		text += " One reading gives " + strings.Join(readings, ". Another gives ") + "."
	}
	return text + "\n\n" + verdict.Open.Cure
}
