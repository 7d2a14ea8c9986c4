package client_test

import (
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/client"
)

func TestParseCategory(t *testing.T) {
	for text, want := range map[string]client.Category{
		"spam":                              "Spam",
		"ANONYMIZATION services":            "Anonymisation Services",
		"anonymisation services":            "Anonymisation Services",
		" scanning  ips\n":                  "Scanning IPs",
		"dynamic ips":                       "Dynamic IPs",
		"MALWARE":                           "Malware",
		"Bots":                              "Bots",
		"botnet command and control server": "Botnet Command and Control Server",
		"cryptocurrency mining":             "Cryptocurrency Mining",
	} {
		if got, err := client.ParseCategory(text); got != want || err != nil {
			t.Errorf("ParseCategory(%q) = %q, %v; want %q", text, got, err, want)
		}
	}
	for _, text := range []string{"", "Botnet", "Spam,Bots"} {
		if _, err := client.ParseCategory(text); err == nil || !strings.Contains(err.Error(), `"Malware", "Bots"`) {
			t.Errorf("ParseCategory(%q) gave %v, want an error that lists the choices", text, err)
		}
	}
}
