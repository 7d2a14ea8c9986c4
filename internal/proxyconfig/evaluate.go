// Package proxyconfig checks, renders and imports the identity settings of the reverse proxy.
package proxyconfig

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math"
	"time"
)

// Document is everything derived from a sound and wholly known configuration.
type Document struct {
	YAML, JSON, RedactedYAML string
	// SHA256 is the digest of YAML, and Revision a positive 31-bit number taken from it.
	SHA256   string
	Revision int64
	// RedirectURI is that of the first provider whose host is known, or empty.
	RedirectURI string
	// RedirectURIs maps a provider's name to its redirect URI.
	RedirectURIs map[string]string
	References
}

// Outcome is what Evaluate makes of a configuration.
type Outcome struct {
	// Document is nil if there is an error, an unknown value or an awaited secret.
	Document *Document
	Problems Problems
	// Awaited are the secrets named in awaiting_secrets that are still unset.
	Awaited []Path
}

// Evaluate checks every known part of config, and renders it if it can. The time affects only warnings.
func Evaluate(config Value, now time.Time) Outcome {
	c := &checker{config: config, now: now}
	base := c.readBase()
	c.chooseVersion(base)
	c.object(nil, arguments, config)
	c.methods()
	if base != nil {
		c.resourceServers(base)
		c.droppedMethods(base)
	}

	var document *Document
	if len(c.Errors()) == 0 && len(c.awaited) == 0 && !config.hasUnknown() {
		var err error
		if document, err = render(config, c.version, base); err != nil {
			c.refuse(at("base_yaml"), "cannot be rewritten", err.Error())
		}
	}
	for i, problem := range c.Problems {
		c.Problems[i].Secret = secretAt(config, problem.Path)
	}
	return Outcome{Document: document, Problems: c.Problems, Awaited: c.awaited}
}

func render(config Value, version string, base *baseDocument) (*Document, error) {
	full, redacted := renderer{version: version}, renderer{version: version, redact: true}
	tree := full.document(config)
	var (
		d   Document
		err error
	)
	if d.RedactedYAML, err = encodeYAML(redacted.document(config)); err != nil {
		return nil, err
	}
	if base == nil {
		d.YAML, err = encodeYAML(tree)
	} else {
		d.YAML, tree, err = base.with(tree)
	}
	if err != nil {
		return nil, err
	}
	if d.JSON, err = encodeJSON(tree); err != nil {
		return nil, err
	}

	digest := sha256.Sum256([]byte(d.YAML))
	d.SHA256 = hex.EncodeToString(digest[:])
	d.Revision = max(1, int64(binary.BigEndian.Uint32(digest[:])&math.MaxInt32))
	// Taken from the redacted tree, so that a secret that looks like a reference is never listed.
	d.References = redacted.references.sorted()
	d.setRedirectURIs(config)
	return &d, nil
}

func (d *Document) setRedirectURIs(config Value) {
	d.RedirectURIs = map[string]string{}
	for _, provider := range append([]Value{config.Get("oidc")}, config.Get("oidc_providers").Items...) {
		if host := provider.Get("redirect_uri_host").Text; host != "" && !isReference(host) {
			uri := "https://" + host + cmp.Or(config.Get("redirect_path").Text, defaultRedirectPath)
			d.RedirectURIs[cmp.Or(provider.Get("name").Text, defaultProviderName)] = uri
			d.RedirectURI = cmp.Or(d.RedirectURI, uri)
		}
	}
}
