package proxyconfig

import (
	"cmp"
	"strings"
)

// identityDocumentKeys is the document that the arguments of proxy_identity give.
var identityDocumentKeys = section("",
	str("version"),
	section("identity", oauthArgument, providersArgument.named("oidc").or(oidcArgument)),
)

func renderIdentity(config Value, version string, base *baseDocument) (*Document, error) {
	identity := ObjectValue(map[string]Value{})
	for _, f := range []Field{oauthArgument, oidcArgument, providersArgument} {
		if value := config.Get(f.Name); !value.isEmpty() {
			identity.Fields[strings.TrimSuffix(f.Name, "_providers")] = asWritten(f, value, version)
		}
	}
	root := ObjectValue(map[string]Value{"identity": identity})
	if version != "" {
		root.Fields["version"] = TextValue(version)
	}
	tree, redacted, references := render(identityDocumentKeys, root, textNode)
	var (
		text string
		err  error
	)
	if base == nil {
		text, err = encodeYAML(tree)
	} else {
		text, tree, err = base.with(tree)
	}
	if err != nil {
		return nil, err
	}
	d, err := newDocument(text, tree, redacted, references, jsonScalar)
	if err == nil {
		d.setRedirectURIs(config)
	}
	return d, err
}

func (d *Document) setRedirectURIs(config Value) {
	d.RedirectURIs = map[string]string{}
	for _, provider := range append([]Value{config.Get("oidc")}, config.Get("oidc_providers").Items...) {
		if host := provider.Get("redirect_uri_host").Text; host != "" && !isReference(host) {
			uri := "https://" + host + cmp.Or(config.Get("redirect_path").Text, defaultRedirectPath)
			d.RedirectURIs[nameOrDefault(provider)] = uri
			d.RedirectURI = cmp.Or(d.RedirectURI, uri)
		}
	}
}

// asWritten returns an argument as the document has it: choices in lower case, and each key given once.
func asWritten(f Field, value Value, version string) Value {
	switch value.Kind {
	case List:
		list := ListValue()
		for _, item := range value.Items {
			list.Items = append(list.Items, asWritten(f, item, version))
		}
		return list
	case Object:
		object := ObjectValue(map[string]Value{})
		for _, child := range f.Fields {
			field := value.Get(child.Name)
			if child.Name == "attributes" && field.Kind == Null && version >= versionProviders {
				field = ListValue(TextValue("+*"))
			}
			if child.Name == "scopes" && !value.Get(allowCustomScopes).Bool {
				child.choices = standardScopes
			}
			if field.isSet() && !child.notRendered {
				delete(object.Fields, child.insteadOf)
				object.Fields[child.Name] = asWritten(child, field, version)
			}
		}
		return object
	default:
		value.Text = canonical(f.choices, value.Text)
		return value
	}
}
