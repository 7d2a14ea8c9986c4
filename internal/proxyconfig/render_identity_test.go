package proxyconfig

import (
	"encoding/base64"
	"math"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
)

var trickyTexts = []string{
	"no", "on", "y", "N", "Off", "~", "null", "true", "1e3", "0o17", "012", "0x1F", "1_000", "1:30", "2001-01-01", "2001-01-01T10:00:00Z",
	"<<", "=", "23.10", ".inf", ".NaN", "+1", "-", "- a", "? a", "a:", "a: b", "a #b", "#a", "*a", "&a", "!a", "|", ">", "%a", "`a", "'",
	`"`, `\n`,
	"{a}", "[a]", "a,b", "---", "...", " a", "a ", " ", "a\u0085b", "a\u2028b", "\u2029", "\ufeffa", "\u00a0", "é😀", "a\tb", "a\nb",
	"a\n", "a\n\n",
	"\n", " a\nb", "a \nb", "a\r\nb\r\n", "#a\n---\n", "\x00\x7f", "a\n\u0303", "\u2028\u0301", "</a>&", strings.Repeat("long text ", 30),
}

func TestEveryStringReadsBackTheSame(t *testing.T) {
	for _, text := range trickyTexts {
		config := configOf(t, oauth(""))
		config.Get("oauth").Items[0].Fields["name"] = TextValue(text)
		d := mustRender(t, config)
		// Terraform normalises what a provider returns.
		d.YAML, d.JSON = norm.NFC.String(d.YAML), norm.NFC.String(d.JSON)
		want := map[string]any{"oauth": []any{map[string]any{"name": text, "introspection_endpoint": "$URL"}}}
		if got := readBack(t, d)["identity"]; !reflect.DeepEqual(got, want) {
			t.Errorf("%q reads back as %q", text, got)
		}
		// The readers above are lenient about sexagesimals, dates and =, so look at the spelling too.
		if strings.Contains(d.YAML, "name: "+text+"\n") && text != "|" {
			t.Errorf("%q is not quoted", text)
		}
	}
}

func TestOnlyWhatWasSetIsRendered(t *testing.T) {
	const start = "identity:\n  oauth:\n    - name: api\n      introspection_endpoint: $URL\n"
	for config, want := range map[string]string{
		oauth(""): start,
		oauth("restricted: false, auth_method: Client_Secret_Basic"): strings.Replace(start, "api\n", "api\n      restricted: false\n",
			1) + "      auth_method: client_secret_basic\n",
		oauth("") + ", config_version: '23.10'": "version: \"23.10\"\n" + start,
		oauth("") + ", config_version: '24.03'": "version: \"24.03\"\n" + start +
			"      attributes:\n        - \"+*\"\n",
		oauth("attributes: []") + ", config_version: '24.03'": "version: \"24.03\"\n" + start + "      attributes: []\n",
		oidc("scopes: [Groups], allow_custom_scopes: true"): "identity:\n  oidc:\n    discovery_endpoint: " +
			"$URL\n    client_id: c\n    client_secret: $S\n    scopes:\n      - Groups\n",
	} {
		if d := mustRender(t, configOf(t, config)); d.YAML != want || d.RedactedYAML != want {
			t.Errorf("%s gives\n%s\nand\n%s", config, d.YAML, d.RedactedYAML)
		}
	}
}

func TestSecretsAreMaskedAndNeverListed(t *testing.T) {
	encodedURL := base64.StdEncoding.EncodeToString([]byte("http://me:hunter2@proxy.example.com"))
	d := mustRender(t, configOf(t, `
		oauth: [{name: api, introspection_endpoint: 'https://hunter2@id.example.com/a?k=1&api[key]=hunter2', client_secret: $hunter2,
			proxy: 'http://me:p@hunter2@proxy.example.com:3128', ssl: {certificate: ['@b.pem', '@a.pem', '@b.pem']},
			headers: [{name: A, source: TEXT, value: hunter2}, {name: B, source: text, value: $hunter2},
				{name: C, source: text, value: $TENANT}, {name: D, source: header, value: host}]}],
		oidc: {discovery_endpoint: $URL, client_id: 'secret:proxy/id', client_secret: '@hunter2', proxy: 'B64:`+encodedURL+`'}`))
	if strings.Contains(d.RedactedYAML, "hunter2") || strings.Contains(d.RedactedYAML, encodedURL) ||
		strings.Count(d.YAML, "hunter2") != 7 {
		t.Errorf("redacted:\n%s\nfull:\n%s", d.RedactedYAML, d.YAML)
	}
	for _, shown := range []string{"https://(sensitive)@id.example.com/a?k=(sensitive)&api[key]=(sensitive)", "value: host",
		"value: $TENANT"} {
		if !strings.Contains(d.RedactedYAML, shown) {
			t.Errorf("no %s in:\n%s", shown, d.RedactedYAML)
		}
	}
	if want := (References{Env: []string{"TENANT", "URL"}, Files: []string{"a.pem", "b.pem"},
		Secrets: []string{"proxy/id"}}); !reflect.DeepEqual(d.References, want) {
		t.Errorf("references are %v", d.References)
	}
}

func TestRevisionFollowsTheSecretButNotTheClock(t *testing.T) {
	config := configOf(t, "config_version: '23.10', "+
		oauth("client_secret: one, ssl: {certificate: ["+quoted(certificatePEM(t, now.AddDate(1, 0, 0)))+"]}"))
	first, expired := mustRender(t, config), EvaluateIdentity(config, now.AddDate(2, 0, 0), false)
	if len(expired.Problems) != 1 || !reflect.DeepEqual(expired.Document, first) {
		t.Errorf("after expiry: %+v", expired)
	}
	config.Get("oauth").Items[0].Fields["client_secret"] = TextValue("two")
	second := mustRender(t, config)
	if second.Revision == first.Revision || second.Revision < 1 || second.Revision > math.MaxInt32 ||
		second.RedactedYAML != first.RedactedYAML {
		t.Errorf("revisions %d and %d", first.Revision, second.Revision)
	}
}

func TestRedirectURIs(t *testing.T) {
	const rest = "discovery_endpoint: $U, client_id: c, client_secret_ref: $S"
	d := mustRender(t,
		configOf(t, "oidc_providers: [{name: a, redirect_uri_host: $HOST, "+rest+"}, {redirect_uri_host: b.example.com, "+rest+
			"}, {name: c, redirect_uri_host: c.example.com, "+rest+"}]"))
	want := map[string]string{"default": "https://b.example.com/proxyoidc", "c": "https://c.example.com/proxyoidc"}
	if d.RedirectURI != want["default"] || !reflect.DeepEqual(d.RedirectURIs, want) {
		t.Errorf("got %s and %v", d.RedirectURI, d.RedirectURIs)
	}
}
