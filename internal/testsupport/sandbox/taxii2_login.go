package sandbox

import (
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net/http"
)

// TAXII2Login says how a client proves itself to the TAXII 2 server.
type TAXII2Login int

const (
	// TAXII2ByAccount takes the threat API's accounts.
	TAXII2ByAccount TAXII2Login = iota
	// TAXII2Open takes no login, and refuses a request that has one.
	TAXII2Open
	// TAXII2ByPassword takes TAXII2Username and TAXII2Password.
	TAXII2ByPassword
	// TAXII2ByToken takes TAXII2Token as a bearer token.
	TAXII2ByToken
	// TAXII2ByCertificate takes the certificate from Server.ClientCertificate. It must be set at the start, since
	// the handshake of every connection then demands one.
	TAXII2ByCertificate
)

// The TAXII 2 server's own logins.
const (
	TAXII2Username = "sandbox-taxii-user-40be"
	TAXII2Password = "sandbox-taxii-password-91ac57d3"
	TAXII2Token    = "sandbox-taxii-token-c6e2084f" // as a bearer token
)

func (login TAXII2Login) guard(next handler) handler {
	switch login {
	case TAXII2ByAccount:
		return withAccount(http.StatusUnauthorized)(next)
	case TAXII2Open, TAXII2ByCertificate:
		return withoutCredentials(next)
	case TAXII2ByPassword, TAXII2ByToken:
	}
	return func(c call) response {
		user, password, _ := c.basicAuth()
		if login == TAXII2ByPassword && user == TAXII2Username && password == TAXII2Password ||
			login == TAXII2ByToken && c.Header.Get("Authorization") == "Bearer "+TAXII2Token {
			return next(c)
		}
		return taxii2Failure(http.StatusUnauthorized, "Not authorized.")
	}
}

// ClientCertificate issues a certificate that this sandbox trusts, and returns it and its key as PEM.
func (s *Server) ClientCertificate() (certificate, key string, err error) {
	issued, err := issue(&x509.Certificate{
		Subject:  pkix.Name{CommonName: "threatintel sandbox client"},
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	}, s.authority.root)
	if err != nil {
		return "", "", err
	}
	der, err := x509.MarshalPKCS8PrivateKey(issued.PrivateKey)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: issued.Leaf.Raw})),
		string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})), err
}
