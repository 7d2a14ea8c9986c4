package intake

import (
	"strings"
	"testing"
)

func TestHashesWarnIfOnlyTheFileNameCallsThemFingerprints(t *testing.T) {
	hash, other := strings.Repeat("0a", 20), strings.Repeat("1b", 20)
	for _, test := range []struct {
		name, text string
		warns      bool
	}{
		{"SSL Certificates, and IPs.csv", hash + ";a@b.example;192.0.2.1\n" + other + ";a@b.example;192.0.2.2", true},
		{"c2_ja3s.txt", hash, true},
		{"certs.txt", hash + "\nThumbprint: " + other, false},
		{"certs.txt", "192.0.2.1", false},
		{"cert-advisory.txt", hash, false},
		{"certificates/samples.txt", hash, false},
	} {
		file, err := Settings{}.Read(test.name, []byte(test.text), false)
		concerns := file.Concerns()
		if err != nil || len(file.Keys) == 0 || (len(concerns) == 1) != test.warns {
			t.Errorf("%s with %q: keys %v, concerns %v, error %v", test.name, test.text, file.Keys, concerns, err)
		}
	}
}
