// Package diagnose turns errors into diagnostics that say what happened and what to do.
package diagnose

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-threatintel/internal/client"
)

// IfCollectionIsGone is the way out for a configuration that names a deleted collection. A destroy plans its blocks too.
const IfCollectionIsGone = "If it was deleted, remove the blocks that name it and apply, or run `terraform destroy -refresh=false`."

// Error explains any error from the client. The action completes "Could not ...".
func Error(action string, err error) diag.Diagnostic {
	if settings, ok := errors.AsType[*client.SettingsError](err); ok {
		return settingsError(action, settings)
	}
	summary, advice := explain(err)
	if summary == "" {
		return diag.NewErrorDiagnostic("Could not "+action, Sentence(err.Error()))
	}
	return diag.NewErrorDiagnostic(summary, fmt.Sprintf("Could not %s: %s.\n\n%s", action, strings.TrimRight(err.Error(), ". "), advice))
}

// Invalid reports a bad value on its attribute.
func Invalid(at path.Path, err error) diag.Diagnostic {
	return diag.NewAttributeErrorDiagnostic(at, "Invalid value for "+at.String(), Sentence(err.Error()))
}

// Sentence gives an error's text a full stop, and a capital unless it starts with a name or a value.
func Sentence(text string) string {
	firstWord, _, _ := strings.Cut(text, " ")
	if firstWord != "" && strings.Trim(firstWord, "abcdefghijklmnopqrstuvwxyz") == "" {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	return strings.TrimRight(text, ". ") + "."
}

func explain(err error) (summary, advice string) {
	if errors.Is(err, context.Canceled) {
		return "Interrupted", "The run was stopped. It is safe to run it again."
	}
	if answer, ok := errors.AsType[*client.StatusError](err); ok {
		return explainStatus(answer)
	}
	if _, ok := errors.AsType[*client.BudgetError](err); ok {
		return "Stopped by max_records", "Ask for less, or raise max_records in the provider block."
	}
	if _, ok := errors.AsType[*client.ShortListError](err); ok {
		return "Incomplete list", "Run again later. If the service always answers so and you know that nothing is missing, " +
			"set allow_short_lists = true in the provider block to take what it sends."
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "TLS certificate not trusted",
			"Check the address. If a private authority signed the certificate, name its PEM file in ca_file or THREATINTEL_CA_FILE."
	}
	if connection, ok := errors.AsType[*client.ConnectionError](err); ok {
		if connection.WantsCertificate() {
			return "Client certificate refused",
				"The server wants a certificate that it trusts. Only taxii2_url is shown one, from taxii2_certificate_file."
		}
		return "Connection failed",
			"Check the address, the network and HTTPS_PROXY. For a slow service, raise request_timeout or max_retries."
	}
	if _, ok := errors.AsType[*client.AnswerError](err); ok {
		return "Unexpected answer from the service", "The answer was not used. Run again. If it repeats, " +
			"check that base_url, idp_url, rss_url or taxii2_url is the address of the API itself, with its path."
	}
	return "", ""
}

func explainStatus(answer *client.StatusError) (summary, advice string) {
	switch status := answer.Status; {
	case status/100 == 2:
		return "Unexpected answer from the service", "The request counts as failed, whatever its status. Run again later."
	case status == http.StatusTooManyRequests:
		advice = "Run again later, lower requests_per_minute, or raise max_retries."
		if answer.RetryAfter > client.MaxRetryAfter {
			advice = fmt.Sprintf("The service asks for a wait of %s, more than the %s that the provider waits. Run again later.",
				answer.RetryAfter, client.MaxRetryAfter)
		}
		return "Rate limit reached", advice
	case status >= http.StatusInternalServerError:
		return "Server fault", "The fault is the service's, not the configuration's, and is usually temporary. Run again later."
	case status == http.StatusPaymentRequired:
		return "Quota spent or tier too low", "The account's monthly quota of records is spent, or this data needs a higher " +
			"subscription tier. The threatintel_usage data source shows both."
	case status == http.StatusNotFound && (answer.NotAPI || answer.Service != client.ThreatAPI):
		return "Wrong URL", "No API answers at this address. Check " + addressSetting(answer.Service) + "."
	case status == http.StatusNotFound:
		return "Not found", "The service has no such thing, or does not show it to this account."
	}
	if summary, advice = explainRefusal(answer); summary != "" {
		return summary, advice
	}
	return "Request refused", "The service did not accept the request. Check the arguments against its message."
}

// explainRefusal covers the answers that are about who is asking.
func explainRefusal(answer *client.StatusError) (summary, advice string) {
	const (
		threatArguments = "api_key and api_password (THREATINTEL_API_KEY, THREATINTEL_API_PASSWORD)"
		eventsArguments = "idp_client_id and idp_client_secret (THREATINTEL_IDP_CLIENT_ID, THREATINTEL_IDP_CLIENT_SECRET)"
		taxii2Arguments = "taxii2_username and taxii2_password, taxii2_token, or taxii2_certificate_file. " +
			"Where THREATINTEL_TAXII2_URL is set, the environment's credentials go to that host and port alone."
	)
	unauthorized, forbidden := answer.Status == http.StatusUnauthorized, answer.Status == http.StatusForbidden
	switch service := answer.Service; {
	case service == client.TokenEndpoint && (unauthorized || forbidden || answer.Status == http.StatusBadRequest):
		return "Wrong credentials", "The identity service gave no token. Check " + eventsArguments + "."
	case service == client.ThreatAPI && unauthorized:
		return "Wrong credentials", "Check " + threatArguments + "."
	case service == client.ThreatAPI && forbidden:
		return "Access denied", "The account may not use this. The service also answers so to wrong credentials, so check " +
			threatArguments + " too."
	case service == client.EventsAPI && unauthorized:
		return "Token refused", "The events API refused a new token. Check " + eventsArguments +
			", and that the client has the readReports entitlement."
	case service == client.EventsAPI && forbidden:
		return "Access denied", "Give the API client the readReports entitlement (or manageReports) in the identity service's console."
	case service == client.TAXII2 && unauthorized:
		return "Wrong credentials", "Check " + taxii2Arguments
	case service == client.TAXII2 && forbidden:
		return "Access denied", "The login may not use this, or the server needs another. Check " + taxii2Arguments
	case unauthorized || forbidden:
		return "Access denied", "No credentials are sent to this address, and it asks for some. Check " + addressSetting(service) + "."
	}
	return "", ""
}

func addressSetting(service client.Service) string {
	switch service {
	case client.ThreatAPI:
		return "base_url (THREATINTEL_BASE_URL), which may need a path such as /api"
	case client.EventsAPI, client.TokenEndpoint:
		return "idp_url (THREATINTEL_IDP_URL)"
	case client.TAXII2:
		return "taxii2_url (THREATINTEL_TAXII2_URL) and root"
	case client.RSS:
		return "rss_url (THREATINTEL_RSS_URL)"
	default:
		return "the url argument"
	}
}

func settingsError(action string, problem *client.SettingsError) diag.Diagnostic {
	lines := []string{"Could not " + action + "."}
	for _, setting := range problem.Missing {
		otherwise := ", or the environment variable " + setting.Variable + "."
		if setting.OnlyFor != "" {
			otherwise = ". " + setting.Variable + " is sent only to the host and port in " + setting.OnlyFor +
				", and this block names another."
		}
		lines = append(lines, "Set "+setting.Argument+" in the provider block"+otherwise)
	}
	for _, setting := range problem.Unknown {
		lines = append(lines, setting.Argument+" is not known until apply. "+
			"Apply what it comes from first, or defer this read with depends_on.")
	}
	summary := "Missing provider setting"
	if len(problem.Missing) == 0 {
		summary = "Provider setting unknown at plan"
	}
	return diag.NewErrorDiagnostic(summary, strings.Join(lines, "\n"))
}
