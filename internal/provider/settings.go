package provider

import (
	"cmp"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
)

// resolver merges the provider block with the environment and the defaults.
type resolver struct {
	diags   diag.Diagnostics
	unknown []client.Setting
}

func (b block) resolve() (client.Config, diag.Diagnostics) {
	var r resolver
	baseURL, idpURL := r.address("base_url", b.BaseURL), r.address("idp_url", b.IDPURL)
	config := client.Config{
		BaseURL:           baseURL,
		APIKey:            credential(baseURL, "api_key", b.APIKey),
		APIPassword:       credential(baseURL, "api_password", b.APIPassword),
		IDPURL:            idpURL,
		IDPClientID:       credential(idpURL, "idp_client_id", b.IDPClientID),
		IDPClientSecret:   credential(idpURL, "idp_client_secret", b.IDPClientSecret),
		RSSURL:            r.address("rss_url", b.RSSURL),
		TAXIIPath:         taxiiPath(b.TAXIIPath),
		TAXII2:            r.taxii2(b),
		RootCAs:           r.roots(setting("ca_file", b.CAFile)),
		RequestsPerMinute: r.count("requests_per_minute", b.RequestsPerMinute, defaultRequestsPerMinute),
		MaxConcurrency:    r.count("max_concurrency", b.MaxConcurrency, defaultMaxConcurrency),
		RequestTimeout:    r.timeout(b.RequestTimeout),
		MaxRetries:        r.count("max_retries", b.MaxRetries, defaultMaxRetries),
		MaxRecords:        r.count("max_records", b.MaxRecords, 0),
		AllowShortLists:   b.AllowShortLists.ValueBool(),
	}
	config.Unknown = r.unknown
	return config, r.diags
}

func taxiiPath(value types.String) client.Setting {
	return client.Setting{Argument: "taxii_path", Value: cmp.Or(value.ValueString(), defaultTAXIIPath), Unknown: value.IsUnknown()}
}

func variableFor(argument string) string { return "THREATINTEL_" + strings.ToUpper(argument) }

// setting reads the environment only for an argument that is left out. An unknown one never does,
// or a plan could run against another account than its apply.
func setting(argument string, value types.String) client.Setting {
	resolved := client.Setting{Argument: argument, Variable: variableFor(argument), Value: value.ValueString(), Unknown: value.IsUnknown()}
	if value.IsNull() {
		resolved.Value = os.Getenv(resolved.Variable)
	}
	resolved.Value = strings.TrimRight(resolved.Value, "\r\n") // as read from a file
	return resolved
}

func (r *resolver) refuse(s client.Setting, err error) {
	summary := fmt.Sprintf("Invalid value for %s or %s", s.Argument, s.Variable)
	r.diags.AddAttributeError(path.Root(s.Argument), summary, diagnose.Sentence(err.Error()))
}

func (r *resolver) address(argument string, value types.String) client.Setting {
	resolved := setting(argument, value)
	base, err := emptyOr(client.ParseBaseURL)(resolved.Value)
	if err != nil {
		r.refuse(resolved, err)
	}
	resolved.Value = base
	return resolved
}

func (r *resolver) roots(file client.Setting) *x509.CertPool {
	if file.Unknown {
		r.unknown = append(r.unknown, file)
	}
	if file.Value == "" {
		return nil
	}
	pem, ok := r.readPEM(file)
	if !ok {
		return nil
	}
	pool, err := x509.SystemCertPool()
	if err != nil {
		pool = x509.NewCertPool()
	}
	if !pool.AppendCertsFromPEM(pem) {
		r.refuse(file, fmt.Errorf("%s holds no PEM certificate", file.Value))
	}
	return pool
}

func (r *resolver) readPEM(file client.Setting) ([]byte, bool) {
	pem, err := os.ReadFile(file.Value)
	if err != nil {
		// The cause alone: the "path" may be PEM text, key and all, given by mistake.
		r.refuse(file, fmt.Errorf("the file cannot be read (%w). Give the path of a PEM file, not its content", errors.Unwrap(err)))
	}
	return pem, err == nil
}

func (r *resolver) count(argument string, value types.Int64, fallback int) int {
	if value.IsUnknown() {
		r.unknown = append(r.unknown, client.Setting{Argument: argument, Unknown: true})
	}
	if value.IsUnknown() || value.IsNull() {
		return fallback
	}
	return int(value.ValueInt64())
}

func (r *resolver) timeout(value types.String) time.Duration {
	if value.IsUnknown() {
		r.unknown = append(r.unknown, client.Setting{Argument: "request_timeout", Unknown: true})
	}
	timeout, err := parseTimeout(cmp.Or(value.ValueString(), defaultRequestTimeout))
	if err != nil {
		r.diags.Append(diagnose.Invalid(path.Root("request_timeout"), err))
	}
	return timeout
}

func parseTimeout(text string) (time.Duration, error) {
	timeout, err := time.ParseDuration(text)
	if err != nil || timeout <= 0 {
		return 0, fmt.Errorf("%q is not a time to wait; give a positive number with its unit, such as 90s or 5m", text)
	}
	return timeout, nil
}

// emptyOr lets an empty value through: it counts as missing, which is an error only when it is needed.
func emptyOr(parse func(string) (string, error)) func(string) (string, error) {
	return func(text string) (string, error) {
		if text == "" {
			return "", nil
		}
		return parse(text)
	}
}
