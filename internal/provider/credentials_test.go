package provider_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

const taxii2 = `data "threatintel_taxii2_collections" "a" {}
output "id" { value = data.threatintel_taxii2_collections.a.collections[0].id }` + "\n"

func providerBlock(settings ...string) string {
	return "provider \"threatintel\" {\n" + strings.Join(settings, "\n") + "\n}\n"
}

// taxii2Workspace has a TAXII 2 server's address in its environment, and nothing of the threat API.
func taxii2Workspace(t *testing.T, login sandbox.TAXII2Login) (*acctest.Service, *acctest.Workspace) {
	t.Helper()
	s := acctest.Start(t, sandbox.Options{Quirks: sandbox.Quirks{TAXII2Login: login}})
	w := acctest.NewWorkspace(t, taxii2)
	w.Env["THREATINTEL_TAXII2_URL"], w.Env["THREATINTEL_CA_FILE"] = s.BaseURL, s.CAFile
	return s, w
}

func expectFeedIsListed(w *acctest.Workspace, secrets ...string) {
	w.Env["TF_LOG"] = "TRACE"
	w.Apply().Succeeds().Hides(secrets...)
	w.ExpectOutputs(map[string]string{"id": acctest.Quote(sandbox.TAXII2Feed)})
	delete(w.Env, "TF_LOG")
}

func TestAccTAXII2WithNoLogin(t *testing.T) {
	t.Parallel()
	s, w := taxii2Workspace(t, sandbox.TAXII2Open)
	w.Env["THREATINTEL_API_KEY"], w.Env["THREATINTEL_API_PASSWORD"] = sandbox.APIKey, sandbox.APIPassword
	expectFeedIsListed(w) // This server refuses a request with credentials.

	s.SetQuirks(sandbox.Quirks{TAXII2Login: sandbox.TAXII2ByToken})
	w.Plan().Fails("Wrong credentials", "taxii2_token")
}

func TestAccTAXII2WithAPassword(t *testing.T) {
	t.Parallel()
	_, w := taxii2Workspace(t, sandbox.TAXII2ByPassword)
	w.Env["THREATINTEL_TAXII2_USERNAME"] = sandbox.TAXII2Username
	w.Plan().Fails("Missing provider setting", "taxii2_password")
	w.Env["THREATINTEL_TAXII2_PASSWORD"] = sandbox.TAXII2Password
	expectFeedIsListed(w, sandbox.TAXII2Password)
	w.Env["THREATINTEL_TAXII2_TOKEN"] = sandbox.TAXII2Token
	w.Plan().Fails("taxii2_token", "either")
}

func TestAccTAXII2WithAToken(t *testing.T) {
	t.Parallel()
	s, w := taxii2Workspace(t, sandbox.TAXII2ByToken)
	w.Env["THREATINTEL_TAXII2_USERNAME"], w.Env["THREATINTEL_TAXII2_PASSWORD"] = "outranked", "by the block"
	w.Write("main.tf", providerBlock("taxii2_token = "+acctest.Quote(sandbox.TAXII2Token))+taxii2)
	expectFeedIsListed(w, sandbox.TAXII2Token)

	s.FailAll(http.MethodGet, "/", sandbox.Fault{Status: http.StatusForbidden, Body: `{"title": "Not ` + sandbox.TAXII2Token + `"}`})
	w.Plan().Fails("Access denied", "(hidden)").Hides(sandbox.TAXII2Token)

	other := acctest.Start(t, sandbox.Options{})
	s.FailAll(http.MethodGet, "/", sandbox.Fault{Status: http.StatusTemporaryRedirect, Header: http.Header{"Location": {other.BaseURL}}})
	if w.Plan().Fails("redirected to another host"); other.Connections() > 0 {
		t.Error("the redirect was followed")
	}
}

func TestAccTAXII2WithACertificate(t *testing.T) {
	t.Parallel()
	s, w := taxii2Workspace(t, sandbox.TAXII2ByCertificate)
	certificate, key, err := s.ClientCertificate()
	if err != nil {
		t.Fatal(err)
	}
	w.Plan().Fails("Client certificate refused", "taxii2_certificate_file")
	w.Env["THREATINTEL_TAXII2_CERTIFICATE_FILE"] = w.Write("client.pem", certificate)
	w.Plan().Fails("cannot be used", "taxii2_key_file")
	w.Env["THREATINTEL_TAXII2_KEY_FILE"] = w.Write("client.key", key)
	expectFeedIsListed(w)

	// One file may hold both. The threat API is not shown the certificate, even on the same host.
	delete(w.Env, "THREATINTEL_TAXII2_KEY_FILE")
	w.Write("client.pem", key+certificate)
	w.Write("main.tf", s.Config(taxii2+lookup))
	if result := w.Plan().Fails("Client certificate refused", "threatintel_ip_report"); len(result.Diagnostics) != 1 {
		t.Errorf("got %v", result.Diagnostics)
	}
}

func TestAccTheEnvironmentsCredentialsStayWithItsHosts(t *testing.T) {
	t.Parallel()
	ours := acctest.Start(t, sandbox.Options{})
	theirs := acctest.Start(t, sandbox.Options{Quirks: sandbox.Quirks{TAXII2Login: sandbox.TAXII2Open}})
	w := ours.Workspace(providerBlock("base_url = "+acctest.Quote(theirs.BaseURL), "idp_url = "+acctest.Quote(theirs.IDPURL),
		"taxii2_url = "+acctest.Quote(theirs.BaseURL), "ca_file = "+acctest.Quote(theirs.CAFile)) + lookup + events + taxii2)
	w.Env["THREATINTEL_TAXII2_URL"], w.Env["THREATINTEL_TAXII2_TOKEN"] = ours.BaseURL, sandbox.TAXII2Token
	w.Plan().Fails("Set api_password in the provider block", "THREATINTEL_BASE_URL").
		Fails("Set idp_client_secret in the provider block", "THREATINTEL_IDP_URL")
	hasCredentials := func(r sandbox.Request) bool { return r.Header.Get("Authorization") != "" || len(r.Body) > 0 }
	if requests := theirs.Requests(); len(requests) == 0 || slices.ContainsFunc(requests, hasCredentials) {
		t.Errorf("the other host got %v", requests)
	}

	// The same host and port may be spelled otherwise, and with no address in the environment the block's is the only one.
	w.Env["THREATINTEL_BASE_URL"] = strings.TrimSuffix(theirs.BaseURL, sandbox.APIPath) + "/elsewhere/\n"
	delete(w.Env, "THREATINTEL_IDP_URL")
	w.Apply().Succeeds()
}
