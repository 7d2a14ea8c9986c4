package provider

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/client"
)

// credential is setting for a value that is sent to address. Where the environment names an address too, its credentials
// belong to that host and port, and a provider block that names another does not get them.
func credential(address client.Setting, argument string, value types.String) client.Setting {
	resolved := setting(argument, value)
	givenFor := os.Getenv(address.Variable)
	if value.IsNull() && resolved.Value != "" && givenFor != "" && !address.Unknown && hostAndPort(givenFor) != hostAndPort(address.Value) {
		resolved.Value, resolved.OnlyFor = "", address.Variable
	}
	return resolved
}

// hostAndPort returns text that is no address as it is.
func hostAndPort(text string) string {
	address, err := client.ParseURL(text)
	if err != nil {
		return text
	}
	return net.JoinHostPort(strings.ToLower(address.Hostname()), cmp.Or(address.Port(), "443"))
}

func (r *resolver) taxii2(b block) client.TAXII2Server {
	address := r.address("taxii2_url", b.TAXII2URL)
	server := client.TAXII2Server{
		URL:             address,
		Username:        credential(address, "taxii2_username", b.TAXII2Username),
		Password:        credential(address, "taxii2_password", b.TAXII2Password),
		Token:           credential(address, "taxii2_token", b.TAXII2Token),
		CertificateFile: credential(address, "taxii2_certificate_file", b.TAXII2CertificateFile),
		KeyFile:         credential(address, "taxii2_key_file", b.TAXII2KeyFile),
	}

	// A request has one Authorization header, so the kind of login that the block names outranks the environment's.
	basicInBlock, tokenInBlock := isGiven(b.TAXII2Username) || isGiven(b.TAXII2Password), isGiven(b.TAXII2Token)
	switch {
	case basicInBlock && !tokenInBlock:
		server.Token.Value = ""
	case tokenInBlock && !basicInBlock:
		server.Username.Value, server.Password.Value = "", ""
	case server.Token.Value != "" && server.Username.Value+server.Password.Value != "":
		r.refuse(server.Token, errors.New("give either a token, or taxii2_username and taxii2_password"))
	}

	if server.CertificateFile.Value != "" && !server.KeyFile.Unknown {
		server.Certificate = r.certificate(server.CertificateFile, server.KeyFile)
	}
	return server
}

func isGiven(value types.String) bool { return value.IsUnknown() || value.ValueString() != "" }

// certificate takes the key from the certificate's own file, unless it has another.
func (r *resolver) certificate(file, keyFile client.Setting) *tls.Certificate {
	chain, ok := r.readPEM(file)
	key := chain
	if ok && keyFile.Value != "" {
		key, ok = r.readPEM(keyFile)
	}
	if !ok {
		return nil
	}
	pair, err := tls.X509KeyPair(chain, key)
	if err != nil {
		r.refuse(file, fmt.Errorf("the client certificate cannot be used (%w). Give a PEM certificate, "+
			"and its unencrypted key in the same file or in %s", err, keyFile.Argument))
		return nil
	}
	return &pair
}
