package proxyconfig

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

var methodKeys = []string{"oauth", "oidc"}

// baseDocument is base_yaml, with LF line ends and no byte-order mark, so that every checkout renders alike.
type baseDocument struct {
	*parsedDocument
	text string
}

func parseBase(text string) (*baseDocument, error) {
	if len(text) > MaxDocumentBytes {
		return nil, errTooLarge
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\ufeff"))
	document, err := parseDocument([]byte(text))
	if err != nil {
		return nil, err
	}
	if identity := entry(document.expanded, "identity"); !isNull(identity) && !isMapping(identity) {
		return nil, fmt.Errorf("identity, at line %d, is not a mapping", identity.Line)
	}
	return &baseDocument{parsedDocument: document, text: text}, nil
}

// readBase returns nil if the base is unset, unknown or refused.
func (c *checker) readBase() *baseDocument {
	value := c.config.Get("base_yaml")
	if !value.isSet() {
		return nil
	}
	base, err := parseBase(value.Text)
	if err != nil {
		c.refuse(at("base_yaml"), "cannot be read", `It must be the text of one proxy document, as file("proxy.yaml") gives, but `+err.Error()+".")
	} else if len(base.expanded.Content) == 0 {
		c.warn(at("base_yaml"), "is empty", "The result will have only the version and the identity settings. If that is meant, leave base_yaml out.")
	}
	return base
}

func (c *checker) chooseVersion(base *baseDocument) {
	configured := c.config.Get("config_version")
	version := configured.Text
	if configured.Kind == Null && base != nil {
		if node := entry(base.expanded, "version"); !isNull(node) {
			if version = node.Value; !versionPattern.MatchString(version) {
				c.refuse(at("base_yaml"), "has a version that is not of the form YY.MM",
					fmt.Sprintf(`Correct line %d to a version such as "23.10", or set config_version, which replaces it.`, node.Line))
			}
		}
	}
	if versionPattern.MatchString(version) {
		c.version = version
	}
}

// resourceServers compares the endpoints that the base's resource servers name with the ones defined.
func (c *checker) resourceServers(base *baseDocument) {
	oauth := c.config.Get("oauth")
	defined := map[string]bool{}
	anyMayExist := oauth.Kind == Unknown
	for _, endpoint := range oauth.Items {
		name := endpoint.Get("name")
		defined[name.Text] = true
		anyMayExist = anyMayExist || name.Kind == Unknown || isReference(name.Text)
	}

	named := map[string]bool{}
	anyMayBeNamed := false
	for _, server := range asList(entry(base.expanded, "resource_servers")) {
		switch name := entry(entry(server, "identity"), "oauth"); {
		case isNull(name):
		case name.Kind != yaml.ScalarNode:
			c.refuse(at("base_yaml"), fmt.Sprintf("does not name one endpoint at line %d", name.Line),
				"A resource server's identity.oauth is one string, the name of an entry of oauth.")
		case isReference(name.Value):
			anyMayBeNamed = true
		case !named[name.Value] && !defined[name.Value] && !anyMayExist:
			c.refuse(at("base_yaml"), fmt.Sprintf("names the undefined endpoint %q", name.Value),
				fmt.Sprintf("A resource server asks for it at line %d. Add an entry of that name to oauth, or correct the name.", name.Line))
			fallthrough
		default:
			named[name.Value] = true
		}
	}

	for i, endpoint := range oauth.Items {
		name := endpoint.Get("name").Text
		if endpoint.Get("restricted").Bool && name != "" && !isReference(name) && !named[name] && !anyMayBeNamed {
			c.warn(at("oauth").index(i).key("restricted"), "is set, but no resource server names the endpoint", fmt.Sprintf(
				"Nothing in base_yaml can use %q. Give that name as a resource server's identity.oauth, or remove restricted.", name))
		}
	}
}

// droppedMethods warns of a method that only the base has. Keeping it would deploy settings that redacted_yaml does not show.
func (c *checker) droppedMethods(base *baseDocument) {
	unset := map[string]bool{
		"oauth": c.config.Get("oauth").isEmpty(),
		"oidc":  c.config.Get("oidc").isEmpty() && c.config.Get("oidc_providers").isEmpty(),
	}
	for _, key := range methodKeys {
		if unset[key] && len(asList(entry(entry(base.expanded, "identity"), key))) > 0 {
			c.warn(at("base_yaml"), "has an identity."+key+" that is left out of the result",
				"Only the arguments decide identity.oauth and identity.oidc. Set "+key+" to keep it, or delete it from the base.")
		}
	}
}

// with returns the base with the version and methods of rendered, as text and as an expanded tree.
// It edits only the lines concerned. If the result reads back as other data, as when an alias elsewhere
// points into those lines, it writes out the whole expanded tree, which keeps order and comments but not layout.
func (b *baseDocument) with(rendered *yaml.Node) (string, *yaml.Node, error) {
	want := b.merged(rendered)
	if text, err := b.splice(want); err == nil && readsAs(text, want) {
		return text, want, nil
	}
	text, err := encodeYAML(&yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{want}, HeadComment: b.head, FootComment: b.foot})
	if err != nil || !readsAs(text, want) {
		return "", nil, errEncoding
	}
	return text, want, nil
}

func (b *baseDocument) merged(rendered *yaml.Node) *yaml.Node {
	root, identity := blockCopy(b.expanded), blockCopy(entry(b.expanded, "identity"))
	for _, key := range methodKeys {
		setEntry(identity, key, entry(entry(rendered, "identity"), key))
	}
	setEntry(root, "identity", identity)

	switch version, old := entry(rendered, "version"), entry(root, "version"); {
	case version == nil:
	case old == nil:
		root.Content = slices.Insert(root.Content, 0, textNode("version"), version)
	case old.Value != version.Value:
		version.LineComment = old.LineComment
		setEntry(root, "version", version)
	}
	return root
}

// blockCopy returns a block-style mapping with the entries of node, if it has any.
func blockCopy(node *yaml.Node) *yaml.Node {
	if !isMapping(node) {
		return mappingNode()
	}
	out := *node
	out.Style, out.Content = 0, slices.Clone(node.Content)
	return &out
}

func readsAs(text string, want *yaml.Node) bool {
	document, err := parseDocument([]byte(text))
	return err == nil && sameData(document.expanded, want)
}
