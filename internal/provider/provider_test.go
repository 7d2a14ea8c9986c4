package provider_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

const (
	lookup = `data "threatintel_ip_report" "a" { ip = "203.0.113.10" }` + "\n"
	events = `data "threatintel_adaptive_risk_events" "a" {}` + "\n"
	keys   = `resource "threatintel_collection_reports" "a" {
	  collection_id = "` + sandbox.PrivateCollection + `"
	  ips           = ["192.0.2.1"]
	}` + "\n"
)

func TestAccEachFailureHasItsOwnDiagnostic(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	fails := func(config string, fault *sandbox.Fault, phrases ...string) resource.TestStep {
		return resource.TestStep{
			PreConfig:   func() { s.Inject(func(sandbox.Request) *sandbox.Fault { return fault }) },
			Config:      config,
			PlanOnly:    true,
			ExpectError: acctest.Phrase(phrases...),
		}
	}
	once := "max_retries = 0"
	acctest.Steps(t,
		fails(s.Config(lookup, `api_password = "wrong"`), nil, "wrong credentials", "api_password"),
		fails(s.Config(lookup), &sandbox.Fault{Status: 401}, "Wrong credentials", "api_key"),
		fails(s.Config(lookup), &sandbox.Fault{Status: 402}, "Quota spent or tier too low"),
		fails(s.Config(lookup), &sandbox.Fault{Status: 403, Body: `{"message": "not for you"}`}, "Access denied", "not for you"),
		fails(s.Config(lookup, once), &sandbox.Fault{Status: 429}, "Rate limit reached"),
		fails(s.Config(lookup, once), &sandbox.Fault{Status: 500}, "Server fault"),
		fails(s.Config(lookup, once), &sandbox.Fault{Drop: true}, "Connection failed"),
		fails(s.Config(lookup), &sandbox.Fault{Body: "<html>Sign in</html>"}, "Unexpected answer", "web page"),
		fails(s.Config(lookup, "base_url = "+acctest.Quote(s.BaseURL+"-typo")), nil, "Wrong URL", "base_url"),
		fails(s.Config(lookup, "ca_file = null"), nil, "TLS certificate not trusted", "ca_file"),
		fails(s.Config(events, `idp_client_secret = "wrong"`), nil, "Wrong credentials", "idp_client_secret"),
		fails(s.Config(events, "idp_client_id = "+acctest.Quote(sandbox.UnentitledClientID),
			"idp_client_secret = "+acctest.Quote(sandbox.UnentitledClientSecret)),
			nil, "Access denied", "readReports"),
	)
}

func TestAccSettings(t *testing.T) {
	t.Parallel()
	acctest.NewWorkspace(t, lookup+events+keys).Plan().
		Fails("Missing provider setting", "base_url", "THREATINTEL_BASE_URL", "THREATINTEL_API_PASSWORD", "threatintel_collection_reports").
		Fails("idp_client_secret", "THREATINTEL_IDP_CLIENT_SECRET")

	s := acctest.Start(t, sandbox.Options{})
	s.Workspace(s.Config(lookup, `base_url = "http://example.com"`, `request_timeout = "60"`, "max_concurrency = 0",
		`taxii_path = "https://example.com/ti"`)).Plan().
		Fails("base_url", "https://").Fails("request_timeout", "unit").Fails("max_concurrency").Fails("taxii_path")

	w := s.Workspace(lookup)
	w.Env["THREATINTEL_BASE_URL"] += "/"
	w.Env["THREATINTEL_API_PASSWORD"] += "\n"
	w.Apply().Succeeds()
	w.Env["THREATINTEL_CA_FILE"] = w.Write("empty.pem", "")
	w.Plan().Fails("THREATINTEL_CA_FILE", "no PEM certificate")

	if agent := s.Requests()[0].Header.Get("User-Agent"); !strings.HasPrefix(agent, "terraform-provider-threatintel/test ") {
		t.Errorf("User-Agent = %q", agent)
	}
}

func TestAccHTTPSProxyIsHonoured(t *testing.T) {
	t.Parallel()
	tunnels := make(chan string, 1)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		tunnels <- r.Method + " " + r.Host + r.Header.Get("Authorization")
		w.WriteHeader(http.StatusBadGateway)
	}))
	defer proxy.Close()

	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(s.Config(lookup, `base_url = "https://api.invalid"`, "max_retries = 0"))
	w.Env["HTTPS_PROXY"], w.Env["NO_PROXY"] = proxy.URL, "localhost"
	w.Plan().Fails("Connection failed", "Bad Gateway")
	if len(tunnels) != 1 || <-tunnels != "CONNECT api.invalid:443" {
		t.Error("the proxy was not asked for a plain tunnel")
	}
}

func TestAccUnknownSettingNeverFallsBackToTheEnvironment(t *testing.T) {
	t.Parallel()
	ours, theirs := acctest.Start(t, sandbox.Options{}), acctest.Start(t, sandbox.Options{})
	late := fmt.Sprintf("resource \"terraform_data\" \"url\" { input = %q }\n", ours.BaseURL)
	w := theirs.Workspace(ours.Config(late+lookup, "base_url = terraform_data.url.output"))
	w.Plan().Fails("base_url is not known until apply")

	w.Write("main.tf", ours.Config(late+keys, "base_url = terraform_data.url.output"))
	w.Apply().Succeeds()
	w.Apply("-replace=terraform_data.url").Succeeds()
	if len(theirs.Requests()) != 0 || len(ours.Keys(sandbox.PrivateCollection)) != 1 {
		t.Errorf("%d requests went to the environment's service, and %d keys to the block's", len(theirs.Requests()),
			len(ours.Keys(sandbox.PrivateCollection)))
	}
}

func TestAccNoCredentialInStateLogOrDiagnostic(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	secrets := []string{
		sandbox.APIKey, sandbox.APIPassword, sandbox.ClientSecret, sandbox.TokenPrefix, sandbox.EventUserName,
		base64.StdEncoding.EncodeToString([]byte(sandbox.APIKey + ":" + sandbox.APIPassword)),
	}
	w := s.Workspace(s.Config(lookup + events + keys))
	w.Env["TF_LOG"] = "TRACE"
	log := w.Apply().Succeeds().Hides(secrets...).Output
	for _, field := range []string{"method=GET", "path=/ipr/203.0.113.10", "status=200", "duration_ms=", "Sending report keys"} {
		if !strings.Contains(log, field) {
			t.Errorf("the log lacks %s", field)
		}
	}
	for _, secret := range secrets {
		if strings.Contains(w.Read("terraform.tfstate"), secret) {
			t.Errorf("the state holds %s", secret)
		}
	}

	// A server that repeats what it was sent.
	for _, method := range []string{http.MethodGet, http.MethodPost} {
		s.Inject(func(r sandbox.Request) *sandbox.Fault {
			if r.Method != method {
				return nil
			}
			user, password, _ := (&http.Request{Header: r.Header}).BasicAuth()
			form, _ := url.QueryUnescape(string(r.Body))
			return &sandbox.Fault{Status: http.StatusBadRequest,
				Body: fmt.Sprintf(`{"error": "%s %s %s %s"}`, r.Header.Get("Authorization"), user, password, form)}
		})
		w.Plan().Fails("(hidden)").Hides(secrets...)
	}
}

func TestAccInterruptEndsAStalledRead(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	stalled := make(chan struct{}, 1)
	s.Inject(func(sandbox.Request) *sandbox.Fault {
		stalled <- struct{}{}
		return &sandbox.Fault{Stall: true}
	})
	// With this timeout, a read that ignored the signal would outlast the test.
	command := s.Workspace(s.Config(lookup, `request_timeout = "24h"`)).Command("plan")
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	<-stalled
	if err := command.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := command.Wait(); err == nil || len(s.Requests()) != 1 {
		t.Errorf("the plan ended with %v after %d requests", err, len(s.Requests()))
	}
}
