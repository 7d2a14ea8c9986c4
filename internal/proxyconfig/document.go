// Package proxyconfig checks and renders the reverse proxy's configuration: all of it for proxy_config (config.go),
// and its identity settings for proxy_identity (identity.go). One table of keys (keys.go) drives both.
// What the policies decide is worked out in the package access.
package proxyconfig

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math"

	"go.yaml.in/yaml/v3"

	"terraform-provider-threatintel/internal/proxyconfig/access"
)

// Document is everything derived from a sound and wholly known configuration.
type Document struct {
	YAML, JSON, RedactedYAML string
	// SHA256 is the digest of YAML, and Revision a positive 31-bit number taken from it.
	SHA256   string
	Revision int64
	// RedirectURI is that of the first provider whose host is known, or empty. Only proxy_identity has it.
	RedirectURI string
	// RedirectURIs maps a provider's name to its redirect URI.
	RedirectURIs map[string]string
	References
}

// Outcome is what evaluation makes of a configuration.
type Outcome struct {
	// Document is nil if there is an error, an unknown value or an awaited argument.
	Document *Document
	// Summary is nil if there is an error, or a value that it depends on is unknown. Only proxy_config has it.
	Summary  *access.Summary
	Problems Problems
	// Awaited are the arguments named in awaiting_secrets that are still unset.
	Awaited []Path
}

// newDocument derives the results from a document's text and tree, and the tree that a plan may show.
func newDocument(text string, tree, redacted *yaml.Node, references References, scalar scalarConverter) (*Document, error) {
	digest := sha256.Sum256([]byte(text))
	d := &Document{
		YAML:       text,
		SHA256:     hex.EncodeToString(digest[:]),
		Revision:   max(1, int64(binary.BigEndian.Uint32(digest[:])&math.MaxInt32)),
		References: references.sorted(),
	}
	var err error
	if d.RedactedYAML, err = encodeYAML(redacted); err != nil {
		return nil, err
	}
	if d.JSON, err = encodeJSON(tree, scalar); err != nil {
		return nil, err
	}
	return d, nil
}
