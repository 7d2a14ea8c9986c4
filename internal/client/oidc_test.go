package client

import "testing"

func TestIssuersAreComparedExactly(t *testing.T) {
	for issuer, want := range map[string]bool{
		"https://id.example.com/staff":  true,
		"https://id.example.com/staff/": true,
		"https://id.example.com/Staff":  false,
		"https://ID.example.com/staff":  false,
	} {
		provider := OpenIDProvider{DiscoveryEndpoint: "https://id.example.com/staff" + wellKnownPath}
		if provider.Issuer.Value = issuer; provider.IssuerMatches() != want {
			t.Errorf("%s: want %v", issuer, want)
		}
	}
}
