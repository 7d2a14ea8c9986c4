package proxyconfig

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

var errNoIdentity = errors.New("it has neither identity.oauth nor identity.oidc; give the proxy's file whose top-level key is " +
	"identity, in lower case, or use threatintel_proxy_config, which takes any file")

// Import reads a proxy document into a configuration that holds no literal secret.
// Warnings name all that it leaves behind; errors name values of a shape that no argument can hold.
func Import(file io.Reader) (Value, Problems, error) {
	text, err := io.ReadAll(io.LimitReader(file, MaxDocumentBytes+1))
	if err != nil {
		return Value{}, nil, err
	}
	if len(text) > MaxDocumentBytes {
		return Value{}, nil, errTooLarge
	}
	document, err := parseDocument(text)
	if err == nil {
		err = document.repeatedKey()
	}
	if err != nil {
		return Value{}, nil, err
	}
	root := document.expanded
	identity := entry(root, "identity")
	oauth, oidc := entry(identity, "oauth"), entry(identity, "oidc")
	if len(asList(oauth))+len(asList(oidc)) == 0 {
		return Value{}, nil, errNoIdentity
	}

	im := &importer{}
	config := map[string]Value{
		"config_version": im.value(at("config_version"), Field{}, entry(root, "version")),
		"oauth":          im.value(at("oauth"), oauthArgument, oauth),
	}
	if isMapping(oidc) {
		config["oidc"] = im.object(at("oidc"), oidcArgument.Fields, oidc)
	} else {
		config["oidc_providers"] = im.value(at("oidc_providers"), providersArgument, oidc)
	}
	if rest := append(otherKeys(root, "", "version", "identity"), otherKeys(identity, "identity.", methodKeys...)...); len(rest) > 0 {
		im.awaiting = append(im.awaiting, TextValue(baseArgument))
		im.leave(at(baseArgument), "must be supplied again", "Only version, identity.oauth and identity.oidc are imported, "+
			"not the rest of the document ("+strings.Join(rest, ", ")+"). "+baseCure)
	}
	if im.awaiting != nil {
		config[AwaitingSecrets] = ListValue(im.awaiting...)
	}
	return ObjectValue(config), im.problems, nil
}

func otherKeys(mapping *yaml.Node, prefix string, known ...string) []string {
	var names []string
	for key, value := range entries(mapping) {
		switch {
		case slices.Contains(known, key.Value):
		case ordinaryKey.MatchString(key.Value) && !isNull(value):
			names = append(names, prefix+key.Value)
		default:
			names = append(names, fmt.Sprintf("the key at line %d", key.Line))
		}
	}
	return names
}

type importer struct {
	reporter
	awaiting []Value
}

// leave warns of something that stays in the file. Import has no arguments, so the warning has no id for accept.
func (im *importer) leave(path Path, fault, advice string) {
	im.add(Problem{Path: path, Warning: true, Fault: fault, Advice: advice})
}

func (im *importer) value(path Path, f Field, node *yaml.Node) Value {
	switch {
	case isNull(node):
		return Value{}
	case f.isList():
		return im.list(path, f, node)
	case f.Type == ObjectType && isMapping(node):
		return im.object(path, f.Fields, node)
	case f.Type == ObjectType:
		return im.wrongShape(path, node, "a mapping of keys")
	case f.Type == BoolType:
		if value, ok := yamlBooleans[strings.ToLower(node.Value)]; ok {
			return BoolValue(value)
		}
		return im.wrongShape(path, node, "true or false")
	case node.Kind != yaml.ScalarNode || !strings.HasPrefix(node.ShortTag(), "!!") || node.ShortTag() == "!!binary":
		return im.wrongShape(path, node, "text; put a value that starts with {, [ or ! in quotes")
	default:
		return im.text(path, f, node)
	}
}

func (im *importer) wrongShape(path Path, node *yaml.Node, want string) Value {
	im.refuse(path, "cannot be imported", fmt.Sprintf("Line %d of the file must give %s.", node.Line, want))
	return Value{}
}

// text keeps the file's spelling, so that the client id 0123 and the version 23.10 are not read as numbers.
func (im *importer) text(path Path, f Field, node *yaml.Node) Value {
	switch text := node.Value; {
	case text == "":
		im.leave(path, "is empty and was not imported",
			fmt.Sprintf("Line %d of the file gives no value. Set the argument if it needs one.", node.Line))
		return Value{}
	case f.secrecy == address && !isReference(text) && parseHTTPURL(text) == nil && strings.Contains(text, "@"):
		im.leave(path, "must be supplied again",
			fmt.Sprintf("The URL at line %d of the file is malformed and may hold credentials.", node.Line))
		return Value{}
	case f.secrecy == address && hasCredentials(text):
		im.leave(path, "must have its credentials supplied again",
			"The URL was imported without them. Put the whole URL behind a reference: "+referenceForms+".")
		return TextValue(withoutCredentials(text))
	case f.secrecy == signer && holdsPrivateKey(text):
		im.leave(path, "holds a private key and was not imported",
			fmt.Sprintf("Supply the certificate at line %d of the file again, without the key.", node.Line))
		return Value{}
	default:
		return TextValue(text)
	}
}

func (im *importer) list(path Path, f Field, node *yaml.Node) Value {
	list := ListValue()
	for _, item := range asList(node) {
		if value := im.value(path.index(len(list.Items)), f.element(), item); value.isSet() {
			list.Items = append(list.Items, value)
		}
	}
	return list
}

func (im *importer) object(path Path, fields []Field, mapping *yaml.Node) Value {
	object := ObjectValue(map[string]Value{})
	var known []string
	for _, f := range fields {
		if f.notRendered || f.insteadOf != "" {
			continue
		}
		known = append(known, f.Name)
		if value := im.value(path.key(f.Name), f, entry(mapping, f.Name)); value.isSet() && f.Sensitive {
			im.sensitive(path, object, f.Name, value)
		} else if value.isSet() {
			object.Fields[f.Name] = value
		}
	}
	if unknown := otherKeys(mapping, "", known...); len(unknown) > 0 {
		im.leave(path, "has keys that were not imported", "No argument matches "+strings.Join(unknown, ", ")+
			", so the rendered document will lack them. Check their spelling and letter case.")
	}
	im.adapt(path, object)
	if len(object.Fields) == 0 {
		return Value{}
	}
	return object
}

// sensitive keeps a value that only names something, in the _ref argument that a generated configuration shows.
func (im *importer) sensitive(path Path, object Value, name string, value Value) {
	if copiesByName(object) || externalReference.MatchString(value.Text) {
		object.Fields[name+"_ref"] = value
		return
	}
	im.awaiting = append(im.awaiting, TextValue(path.key(name).String()))
	im.leave(path.key(name), "was not imported", supplyAgain(name))
}

// adapt rewrites settings that a working file may have, but that the arguments would refuse as they stand.
func (im *importer) adapt(path Path, object Value) {
	if object.Get("client_id").isSet() && object.Get("client_id_hdr").isSet() {
		delete(object.Fields, "client_id_hdr")
		im.leave(path.key("client_id_hdr"), "was not imported",
			"The proxy ignores it beside client_id. To use the header, set it and remove client_id.")
	}
	if !object.Get("scopes").isSet() {
		return
	}
	scopes := ListValue()
	for _, item := range object.Get("scopes").Items {
		for scope := range strings.FieldsSeq(strings.ReplaceAll(item.Text, ",", " ")) {
			scopes.Items = append(scopes.Items, TextValue(scope))
			if !slices.Contains(standardScopes, scope) {
				object.Fields[allowCustomScopes] = BoolValue(true)
			}
		}
	}
	object.Fields["scopes"] = scopes
}
