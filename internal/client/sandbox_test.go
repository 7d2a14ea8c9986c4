package client_test

import (
	"crypto/x509"
	"os"
	"strings"
	"testing"
	"time"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func startSandbox(t *testing.T, quirks sandbox.Quirks) *sandbox.Server {
	t.Helper()
	s, err := sandbox.Start(sandbox.Options{Quirks: quirks})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

// clientOf starts a new run, which remembers no earlier read.
func clientOf(t *testing.T, s *sandbox.Server, maxRecords int) *client.Client {
	t.Helper()
	return client.New(configOf(t, s, maxRecords))
}

func configOf(t *testing.T, s *sandbox.Server, maxRecords int) client.Config {
	t.Helper()
	authority, err := os.ReadFile(s.CAFile)
	roots := x509.NewCertPool()
	if err != nil || !roots.AppendCertsFromPEM(authority) {
		t.Fatal("the sandbox has no certificate", err)
	}
	set := func(value string) client.Setting { return client.Setting{Value: value} }
	return client.Config{
		BaseURL: set(s.BaseURL), APIKey: set(sandbox.APIKey), APIPassword: set(sandbox.APIPassword),
		IDPURL: set(s.IDPURL), IDPClientID: set(sandbox.ClientID), IDPClientSecret: set(sandbox.ClientSecret),
		RootCAs: roots, RequestsPerMinute: 3000, MaxConcurrency: 4, RequestTimeout: time.Minute, MaxRecords: maxRecords,
	}
}

// answerInTurn gives the requests for paths with this part the answers in order, and the last one from then on.
func answerInTurn(s *sandbox.Server, pathPart string, answers ...sandbox.Fault) {
	s.Inject(func(r sandbox.Request) *sandbox.Fault {
		if !strings.Contains(r.Path, pathPart) {
			return nil
		}
		answer := answers[0]
		answers = answers[min(1, len(answers)-1):]
		return &answer
	})
}

// expectFailure requires an error with this phrase, and one that no caller would take for "no data".
func expectFailure(t *testing.T, err error, phrase string) {
	t.Helper()
	if err == nil || client.IsNotFound(err) || !strings.Contains(err.Error(), phrase) {
		t.Errorf("got the error %v, want one with %q", err, phrase)
	}
}
