package proxyconfig

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// readDocuments parses the documents of proxy_config, in the order of their names, and then its config.
// One that is unknown or unreadable comes back as an unknown value.
func (c *checker) readDocuments(config Value) []setting {
	var documents []setting
	texts, trees := config.Get(documentsArgument), map[string]Value{}
	c.parsed = ObjectValue(map[string]Value{documentsArgument: ObjectValue(trees)})
	if texts.Kind == Unknown {
		documents = append(documents, setting{Value: texts})
	}
	for _, name := range slices.Sorted(maps.Keys(texts.Fields)) {
		// A null entry is left out, so that a condition can choose a document.
		if document := (setting{texts.Get(name), at(documentsArgument).key(name)}); document.Kind != Null {
			trees[name] = c.readDocument(document)
			documents = append(documents, setting{trees[name], document.path})
		}
	}
	if object := config.Get(configArgument); object.Kind != Null {
		documents = append(documents, setting{c.readConfig(object), at(configArgument)})
	}
	return documents
}

func (c *checker) readDocument(document setting) Value {
	if document.Kind == Unknown {
		return document.Value
	}
	parsed, err := parseText(document.Text)
	if err != nil {
		p := Problem{Path: document.path, Fault: "cannot be read",
			Advice: `It must be the text of one YAML document, as file("proxy.yaml") gives, but ` + err.Error() + "."}
		if fault := (lineError{}); errors.As(err, &fault) {
			p.Subject = atLine(document.path, fault.line)
		}
		c.add(p)
		return Value{Kind: Unknown}
	}
	if len(parsed.expanded.Content) == 0 {
		c.warn(emptyValue, document.path, "is empty", "It adds nothing to the result. If that is meant, leave it out.")
	}
	for _, repeat := range parsed.repeats {
		name := ""
		if _, isKnown := placesByName[repeat.key.Value]; isKnown {
			name = quotedName(repeat.key.Value)
		}
		c.add(Problem{Path: document.path, Subject: atLine(document.path, repeat.key.Line),
			Fault: fmt.Sprintf("repeats the key%s of line %d", name, repeat.firstLine), Advice: "Only one of them would count. Keep one."})
	}
	return c.fromYAML(document.path, parsed)
}

func (c *checker) readConfig(object Value) Value {
	switch size := textSize(object, 0); {
	case object.Kind != Object && object.Kind != Unknown:
		c.refuse(at(configArgument), "is not an object",
			"Give the proxy's keys, as in { server = { ... } }. YAML text belongs in documents.")
	case size > MaxDocumentBytes:
		c.refuse(at(configArgument), "is too large",
			fmt.Sprintf("It may be nested %d deep and hold %d MiB of text.", maxDepth, MaxDocumentBytes>>20))
	default:
		return object
	}
	return Value{Kind: Unknown}
}

// textSize counts the bytes of a value's keys and text. A value that is nested too deep counts as too large.
func textSize(value Value, depth int) int {
	if depth > maxDepth {
		return MaxDocumentBytes + 1
	}
	size := len(value.Text)
	for _, item := range value.Items {
		size += textSize(item, depth+1)
	}
	for name, field := range value.Fields {
		size += len(name) + textSize(field, depth+1)
	}
	return size
}

// merge puts documents together as the proxy does: each top-level key stands in one of them, and resource servers are joined.
func (c *checker) merge(documents []setting) gateway {
	g := gateway{sections: map[string]setting{}}
	for _, document := range documents {
		g.incomplete = g.incomplete || document.Kind == Unknown
		for _, name := range slices.Sorted(maps.Keys(document.Fields)) {
			switch key, earlier := document.get(name), g.sections[name]; {
			case name == "version" || key.Kind == Null:
			case name == "resource_servers":
				g.serverLists = append(g.serverLists, key)
			case earlier.isSet() && key.isSet():
				p := Problem{Path: key.path, Fault: "repeats " + c.describe(earlier.path),
					Advice: "The proxy lets a top-level key stand in one document only, except resource_servers. Move the two together."}
				if !ordinaryKey.MatchString(name) {
					p.Subject, p.Fault = atLine(document.path, key.line), "repeats a key of "+c.describe(earlier.path[:len(earlier.path)-1])
				}
				c.add(p)
			case !earlier.isSet():
				g.sections[name] = key
			}
		}
	}
	identity := g.section("identity")
	g.oauth, g.oidc = identity.get("oauth"), identity.get("oidc")
	return g
}

// withoutKeys returns an object less some of its keys.
func withoutKeys(object Value, names ...string) Value {
	object.Fields = maps.Clone(object.Fields)
	for _, name := range names {
		delete(object.Fields, name)
	}
	return object
}
