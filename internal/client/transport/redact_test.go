package transport

import (
	"encoding/json"
	"html"
	"net/url"
	"strconv"
	"strings"
	"testing"
)

func TestASecretIsHiddenHoweverItIsEscaped(t *testing.T) {
	t.Parallel()
	inJSON := func(text string) string {
		encoded, _ := json.Marshal(text)
		return string(encoded[1 : len(encoded)-1])
	}
	inASCII := func(text string) string { return strings.Trim(strconv.QuoteToASCII(text), `"`) }
	for _, secret := range []string{`pa"ss1`, `pa\ss1`, "pàsś1", "p<a>&s s/1", "p\tas+s1"} {
		var secrets Secrets
		secrets.Add("", "pa", secret)
		for _, echo := range []string{
			secret, inJSON(secret), inJSON(inJSON(secret)), inASCII(secret), inJSON(inASCII(secret)), strings.ReplaceAll(secret, "/", `\/`),
			url.QueryEscape(secret), url.PathEscape(secret), html.EscapeString(secret),
		} {
			if got := secrets.Redact("wrong: " + echo + "!"); got != "wrong: (hidden)!" {
				t.Errorf("%q echoed as %q gives %q", secret, echo, got)
			}
		}
	}
}
