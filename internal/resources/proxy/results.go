package proxy

import (
	"strconv"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/proxyconfig"
)

type document = proxyconfig.Document

// result declares a computed attribute.
type result struct {
	name      string
	attribute schema.Attribute
	of        func(proxyconfig.Outcome) proxyconfig.Value
}

var unknown = proxyconfig.Value{Kind: proxyconfig.Unknown}

// documentResult is unknown until there is a document.
func documentResult(name string, attribute schema.Attribute, of func(*document) proxyconfig.Value) result {
	return result{name, attribute, func(outcome proxyconfig.Outcome) proxyconfig.Value {
		if outcome.Document == nil {
			return unknown
		}
		return of(outcome.Document)
	}}
}

// textResult is null where the text is empty.
func textResult(name string, sensitive bool, of func(*document) string, doc string) result {
	attribute := schema.StringAttribute{Computed: true, Sensitive: sensitive, MarkdownDescription: doc}
	return documentResult(name, attribute, func(d *document) proxyconfig.Value {
		if text := of(d); text != "" {
			return proxyconfig.TextValue(text)
		}
		return proxyconfig.Value{}
	})
}

func listResult(name string, of func(*document) []string, doc string) result {
	return documentResult(name, listAttribute(doc), func(d *document) proxyconfig.Value { return listValue(of(d)) })
}

func listAttribute(doc string) schema.Attribute {
	return schema.ListAttribute{Computed: true, ElementType: types.StringType, MarkdownDescription: doc}
}

func mapAttribute(doc string) schema.Attribute {
	return schema.MapAttribute{Computed: true, ElementType: types.StringType, MarkdownDescription: doc}
}

func listValue(texts []string) proxyconfig.Value {
	list := proxyconfig.ListValue()
	for _, text := range texts {
		list.Items = append(list.Items, proxyconfig.TextValue(text))
	}
	return list
}

func mapValue(texts map[string]string) proxyconfig.Value {
	object := proxyconfig.ObjectValue(map[string]proxyconfig.Value{})
	for name, text := range texts {
		object.Fields[name] = proxyconfig.TextValue(text)
	}
	return object
}

// resultDocs is what the two resources say differently of the results that they share.
type resultDocs struct {
	yaml, json, redacted string
	// scope is the part of the document in which references are found.
	scope string
}

func sharedResults(docs resultDocs) []result {
	return []result{
		textResult("yaml", true, func(d *document) string { return d.YAML },
			"The whole document, ready to deploy. Equal input gives equal bytes. "+docs.yaml),
		textResult("json", true, func(d *document) string { return d.JSON },
			"The same document as JSON, with aliases and merge keys expanded and `version` a string. "+docs.json),
		textResult("redacted_yaml", false, func(d *document) string { return d.RedactedYAML }, docs.redacted),
		textResult("sha256", false, func(d *document) string { return d.SHA256 },
			"The SHA-256 of `yaml` in hex, for example to restart the proxy when its configuration changes."),
		revision,
		listResult("referenced_files", func(d *document) []string { return d.Files },
			"The files named with `@` in "+docs.scope+", sorted and without the `@`."),
		listResult("referenced_env", func(d *document) []string { return d.Env },
			"The environment variables named with `$` in "+docs.scope+", sorted and without the `$`."),
		listResult("referenced_secrets", func(d *document) []string { return d.Secrets },
			"The Kubernetes secrets named with `secret:` in "+docs.scope+", sorted, as `name/key`."),
	}
}

var revision = documentResult("revision",
	schema.Int64Attribute{Computed: true, MarkdownDescription: "A positive 31-bit number taken from `sha256`, " +
		"for the version argument of a write-only attribute. It changes with the document but does not count up."},
	func(d *document) proxyconfig.Value {
		return proxyconfig.Value{Kind: proxyconfig.Number, Text: strconv.FormatInt(d.Revision, 10)}
	})
