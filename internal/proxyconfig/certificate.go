package proxyconfig

import (
	"crypto/x509"
	"encoding/pem"
	"strings"
	"time"
)

// certificate checks a signer that an identity provider is trusted through.
func (c *checker) certificate(path Path, text string) { c.signer(path, text, c.refuse) }

// trustedCertificate checks any other signer. It only warns, as the proxy may take forms that are not documented.
func (c *checker) trustedCertificate(path Path, text string) {
	c.signer(path, text, func(path Path, fault, advice string) { c.warn(oddValue, path, fault, advice) })
}

func (c *checker) pemOrReference(path Path, text string) {
	if !isReference(text) && !strings.Contains(text, "-----BEGIN") {
		c.warn(oddValue, path, "is neither PEM nor a reference", `Give the PEM text, or name a file on the proxy, as in "@server.pem".`)
	}
}

func (c *checker) signer(path Path, text string, report func(path Path, fault, advice string)) {
	if holdsPrivateKey(text) {
		report(path, "holds a private key",
			"Only the signer's public certificates belong here. Remove the key, and replace it if it was committed or shared.")
		return
	}
	certificates := parseCertificates(decoded(text))
	if certificates == nil && !isReference(text) {
		report(path, "is neither a PEM certificate nor a reference",
			`Give whole, unindented BEGIN CERTIFICATE blocks, as file("ca.pem") does, or name a file on the proxy, as in "@ca.pem".`)
	}
	for _, certificate := range certificates {
		if c.now.After(certificate.NotAfter) {
			c.warn(expiredCertificate, path, "holds a certificate that expired on "+certificate.NotAfter.UTC().Format(time.DateOnly),
				"The proxy cannot trust a server through it. Replace it with the signer's current certificate.")
		}
	}
}

func holdsPrivateKey(text string) bool { return strings.Contains(decoded(text), "PRIVATE KEY") }

// parseCertificates returns nil unless every PEM block in text is a certificate.
func parseCertificates(text string) []*x509.Certificate {
	var certificates []*x509.Certificate
	for block, rest := pem.Decode([]byte(text)); block != nil; block, rest = pem.Decode(rest) {
		certificate, err := x509.ParseCertificate(block.Bytes)
		if err != nil || block.Type != "CERTIFICATE" {
			return nil
		}
		certificates = append(certificates, certificate)
	}
	// pem.Decode passes over a damaged block in silence.
	if len(certificates) != strings.Count(text, "-----BEGIN") || len(certificates) != strings.Count(text, "-----END") {
		return nil
	}
	return certificates
}
