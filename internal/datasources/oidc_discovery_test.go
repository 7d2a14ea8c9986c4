package datasources_test

import (
	"context"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-jose/go-jose/v4"
	"github.com/zitadel/oidc/v3/pkg/op"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// discoveryOnlyStorage is as much of a store as the library needs to describe itself.
type discoveryOnlyStorage struct{ op.Storage }

func (discoveryOnlyStorage) SignatureAlgorithms(context.Context) ([]jose.SignatureAlgorithm, error) {
	return []jose.SignatureAlgorithm{jose.RS256}, nil
}

// startOpenIDProvider serves zitadel/oidc with the issuer /realm, and fails the test on any request with credentials.
// The workspace has all the sandbox's credentials, and the server's address as var.server.
func startOpenIDProvider(t *testing.T) (*acctest.Workspace, string) {
	t.Helper()
	provider, err := op.NewProvider(&op.Config{CodeMethodS256: true}, discoveryOnlyStorage{}, op.IssuerFromHost("/realm"))
	if err != nil {
		t.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/realm/", http.StripPrefix("/realm", provider))
	mux.Handle("/alias/", http.StripPrefix("/alias", provider))
	for path, body := range map[string]string{
		"/metadata/staff": `{"issuer": "https://id.example.com"}`,
		"/page":           "<!DOCTYPE html><html></html>",
		"/other":          `{"realm": "staff"}`,
		"/large":          `{"issuer": "` + strings.Repeat("x", 1<<20) + `"}`,
	} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) })
	}
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" || r.URL.RawQuery != "" || r.ContentLength != 0 {
			t.Errorf("%s %s carries more than its path", r.Method, r.URL.Path)
		}
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)

	w := acctest.Start(t, sandbox.Options{}).Workspace("")
	w.Env["THREATINTEL_CA_FILE"] = w.Write("ca.pem",
		string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	w.Write("server.tf", fmt.Sprintf(`variable "server" { default = %q }`, server.URL))
	return w, server.URL
}

func TestAccOIDCDiscovery(t *testing.T) {
	t.Parallel()
	w, server := startOpenIDProvider(t)
	w.Write("main.tf", `
	data "threatintel_oidc_discovery" "document" { url = "${var.server}/realm/.well-known/openid-configuration" }
	data "threatintel_oidc_discovery" "issuer" { url = "${var.server}/realm/" }
	data "threatintel_oidc_discovery" "sparse" { url = "${var.server}/metadata/staff" }
	locals {
		full   = data.threatintel_oidc_discovery.document
		sparse = data.threatintel_oidc_discovery.sparse
	}
	resource "threatintel_proxy_identity" "test" {
		config_version = "24.12"
		oauth = [{ name = "api", introspection_endpoint = local.full.introspection_endpoint }]
	}
	output "full" { value = [local.full.issuer, local.full.code_challenge_methods_supported,
		  contains(local.full.response_types_supported, "id_token token")] }
	output "found_at" { value = data.threatintel_oidc_discovery.issuer.discovery_endpoint }
	output "sparse" { value = [local.sparse.introspection_endpoint, local.sparse.scopes_supported] }
	output "endpoint" { value = yamldecode(threatintel_proxy_identity.test.redacted_yaml).identity.oauth[0].introspection_endpoint }`)
	w.Apply().Succeeds().NoWarnings()
	w.ExpectOutputs(map[string]string{
		"full":     `["` + server + `/realm",["S256"],true]`,
		"found_at": `"` + server + `/realm/.well-known/openid-configuration"`,
		"sparse":   `[null,[]]`,
		"endpoint": `"` + server + `/realm/oauth/introspect"`,
	})
}

func TestAccOIDCDiscoveryOfWrongAddresses(t *testing.T) {
	t.Parallel()
	w, server := startOpenIDProvider(t)
	w.Write("main.tf", `data "threatintel_oidc_discovery" "test" {
		for_each = toset(["alias", "missing", "page", "other", "large"])
		url      = "${var.server}/${each.key}"
	}`)
	w.Plan().Warns("is for another issuer", server+"/realm").
		Fails("Wrong URL", "/missing", "the url argument").
		Fails("Not a discovery document", "web page").
		Fails("Not a discovery document", "/other").
		Fails("limit of 1 MiB")

	w.Write("main.tf", fmt.Sprintf(`data "threatintel_oidc_discovery" "test" { url = %q }`, strings.Replace(server, "https", "http", 1)))
	w.Plan().Fails("must start with https://")
}

func TestAccOIDCDiscoverySendsNoCredentialsToTheConfiguredHost(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	s.Workspace(fmt.Sprintf(`data "threatintel_oidc_discovery" "test" { url = %q }`, s.Env()["THREATINTEL_IDP_URL"])).Apply().Succeeds().
		NoWarnings()
	for _, r := range s.Requests() {
		if r.Method != http.MethodGet || r.Header.Get("Authorization") != "" {
			t.Errorf("%s %s sends or asks for credentials", r.Method, r.Path)
		}
	}
}
