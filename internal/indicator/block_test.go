package indicator_test

import (
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/indicator"
)

func TestParseBlock(t *testing.T) {
	for text, want := range map[string]string{
		"203.0.113.10":             "203.0.113.10/32",
		"\t203.0.113.10/24\r":      "203.0.113.0/24",
		"0xCB007100/24":            "203.0.113.0/24",
		"::ffff:203.0.113.0/120":   "203.0.113.0/24",
		"::ffff:203.0.113.10":      "203.0.113.10/32",
		"2001:0DB8:0:0:0:0:0:0/32": "2001:db8::/32",
		"0.0.0.0/0":                "0.0.0.0/0",
	} {
		if got, err := indicator.ParseBlock(text); err != nil || got.String() != want {
			t.Errorf("ParseBlock(%q) = %s, %v; want %s", text, got, err, want)
		}
	}
	for text, want := range map[string]string{
		"example.com":               "not a valid IP address",
		"203.0.113/24":              "not a valid IP address",
		"203.0.113.0/33":            "from 0 to 32",
		"203.0.113.0/":              "from 0 to 32",
		"203.0.113.0/-0":            "from 0 to 32",
		"203.0.113.0/255.255.255.0": "from 0 to 32",
		"2001:db8::/129":            "from 0 to 128",
		"::ffff:203.0.113.0/24":     "write it as an IPv4 block",
	} {
		if _, err := indicator.ParseBlock(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("ParseBlock(%q) gave %v, want %q", text, err, want)
		}
	}
}
