package proxyconfig

import (
	"cmp"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// References are the things outside the document that its identity settings name.
type References struct {
	Env, Files, Secrets []string
}

func (r *References) note(text string) {
	if m := externalReference.FindStringSubmatch(text); m != nil {
		r.Env, r.Files, r.Secrets = append(r.Env, m[1]), append(r.Files, m[2]), append(r.Secrets, m[3])
	}
}

func (r *References) sorted() References {
	tidy := func(names []string) []string {
		names = slices.DeleteFunc(append([]string{}, names...), func(name string) bool { return name == "" })
		slices.Sort(names)
		return slices.Compact(names)
	}
	return References{Env: tidy(r.Env), Files: tidy(r.Files), Secrets: tidy(r.Secrets)}
}

// renderer turns a sound and wholly known configuration into a YAML tree.
type renderer struct {
	version    string
	redact     bool
	references References
}

func (r *renderer) document(config Value) *yaml.Node {
	identity := mappingNode()
	for _, f := range arguments {
		if value := config.Get(f.Name); f.Fields != nil && !value.isEmpty() {
			key := f.Name
			if key == "oidc_providers" {
				key = "oidc"
			}
			setEntry(identity, key, r.node(f, value, config))
		}
	}
	root := mappingNode()
	if r.version != "" {
		setEntry(root, "version", textNode(r.version))
	}
	setEntry(root, "identity", identity)
	return root
}

func (r *renderer) object(fields []Field, object Value) *yaml.Node {
	mapping := mappingNode()
	for _, f := range fields {
		value := object.Get(f.Name)
		if f.Name == "attributes" && value.Kind == Null && r.version >= versionProviders {
			value = ListValue(TextValue("+*"))
		}
		if value.Kind != Null && !f.local {
			setEntry(mapping, cmp.Or(f.insteadOf, f.Name), r.node(f, value, object))
		}
	}
	return mapping
}

func (r *renderer) node(f Field, value, parent Value) *yaml.Node {
	switch value.Kind {
	case Object:
		return r.object(f.Fields, value)
	case List:
		sequence := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range value.Items {
			sequence.Content = append(sequence.Content, r.node(f, item, parent))
		}
		return sequence
	case Bool:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!bool", Value: strconv.FormatBool(value.Bool)}
	default:
		text := r.text(f, value.Text, parent)
		r.references.note(text)
		return textNode(text)
	}
}

func (r *renderer) text(f Field, text string, parent Value) string {
	switch {
	case r.redact && isSecret(f, parent):
		return masked
	case r.redact && f.isURL:
		return maskURL(text)
	case f.Name == "scopes" && !parent.Get("allow_custom_scopes").Bool:
		return canonical(standardScopes, text)
	default:
		return canonical(f.choices, text)
	}
}
