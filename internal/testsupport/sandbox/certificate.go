package sandbox

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"time"
)

// authority is a one-off CA and the server certificate that it signed. Neither private key is ever written down.
type authority struct {
	root    *tls.Certificate
	leaf    tls.Certificate
	roots   *x509.CertPool
	file    string
	tempDir string
}

func newAuthority(dir string) (*authority, error) {
	root, err := issue(&x509.Certificate{
		Subject:  pkix.Name{CommonName: "threatintel sandbox CA"},
		KeyUsage: x509.KeyUsageCertSign, IsCA: true, BasicConstraintsValid: true, MaxPathLenZero: true,
	}, nil)
	if err != nil {
		return nil, err
	}
	leaf, err := issue(&x509.Certificate{
		Subject:  pkix.Name{CommonName: "threatintel sandbox"},
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		DNSNames: []string{"localhost"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}, root)
	if err != nil {
		return nil, err
	}
	a := &authority{root: root, leaf: *leaf, roots: x509.NewCertPool()}
	a.roots.AddCert(root.Leaf)
	if err := a.save(dir, root.Leaf); err != nil {
		a.cleanUp()
		return nil, err
	}
	return a, nil
}

// issue makes a key and its certificate, which is self-signed if signer is nil.
func issue(template *x509.Certificate, signer *tls.Certificate) (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	if signer == nil {
		signer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().Add(90*day)
	der, err := x509.CreateCertificate(rand.Reader, template, signer.Leaf, key.Public(), signer.PrivateKey)
	if err != nil {
		return nil, err
	}
	parsed, err := x509.ParseCertificate(der)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: parsed}, err
}

func (a *authority) save(dir string, root *x509.Certificate) (err error) {
	if dir == "" {
		if dir, err = os.MkdirTemp("", "threatintel-sandbox"); err != nil {
			return err
		}
		a.tempDir = dir
	}
	if err = os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	if a.file, err = filepath.Abs(filepath.Join(dir, "ca.pem")); err != nil {
		return err
	}
	return os.WriteFile(a.file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Raw}), 0o600)
}

func (a *authority) cleanUp() {
	if a.tempDir != "" {
		_ = os.RemoveAll(a.tempDir)
	}
}
