package phrase

import "testing"

func TestEachShapeRuleTakesItsExample(t *testing.T) {
	for _, rule := range shapeRules {
		if got := classify(rule.example); got.shape != rule.shape || rule.reason != "" && got.refusal.Reason != rule.reason {
			t.Errorf("%s has the shape %d, %v; want %d, %s", rule.example, got.shape, got.refusal, rule.shape, rule.reason)
		}
	}
}

func TestLabelsInAnySpelling(t *testing.T) {
	for want, texts := range map[Topic][]string{
		Address:          {"ip", "IPv4", "IpAddress", "ip-dst", "IP addresses", "ipv6_addr", "IPs"},
		Host:             {"URLs", "DomainName", "host name", "FQDN"},
		Hash:             {"FileHash-SHA256", "SHA-1", "md5_hash", "Hashes"},
		Threat:           {"C&C", "C2s", "IoCs", "Command and control"},
		Hash | LocalName: {"filename|sha256"},
		OtherHash:        {"ImpHash", "import hash"},
	} {
		for _, text := range texts {
			if got := ParseLabel(text); got.Topics&^Filler != want || got.Unknown > 0 {
				t.Errorf("%s gives %+v; want the topics %d", text, got, want)
			}
		}
	}
}
