package client

import (
	"crypto/tls"
	"slices"

	"terraform-provider-threatintel/internal/client/transport"
)

// TAXII2Server is a TAXII 2 server apart from the threat intelligence API, with a login of its own or none.
type TAXII2Server struct {
	URL                       Setting
	Username, Password, Token Setting
	CertificateFile, KeyFile  Setting
	Certificate               *tls.Certificate // what those two files hold
}

func (s TAXII2Server) isNamed() bool { return slices.ContainsFunc(s.all(), Setting.isGiven) }

func (s TAXII2Server) all() []Setting {
	return []Setting{s.URL, s.Username, s.Password, s.Token, s.CertificateFile, s.KeyFile}
}

// needed is the address, and then each setting that is given or is the other half of one that is.
func (s TAXII2Server) needed() []Setting {
	needed := []Setting{s.URL}
	if s.Username.isGiven() || s.Password.isGiven() {
		needed = append(needed, s.Username, s.Password)
	}
	if s.Token.isGiven() {
		needed = append(needed, s.Token)
	}
	if s.CertificateFile.isGiven() || s.KeyFile.isGiven() {
		needed = append(needed, s.CertificateFile)
	}
	if s.KeyFile.isGiven() {
		needed = append(needed, s.KeyFile)
	}
	return needed
}

// credentials is nil for a server that is sent no Authorization header.
func (s TAXII2Server) credentials(secrets *transport.Secrets) transport.Credentials {
	switch {
	case s.Token.Value != "":
		return transport.Token(s.Token.Value, secrets)
	case s.Username.Value != "":
		return transport.Basic(s.Username.Value, s.Password.Value, secrets)
	}
	return nil
}

// serving returns the service that takes a request: the threat intelligence API serves TAXII 2 too, unless another server is named.
func (c *Client) serving(service Service) Service {
	if service == TAXII2 && !c.config.TAXII2.isNamed() {
		return ThreatAPI
	}
	return service
}
