package indicator

import (
	"strings"
	"testing"
)

func TestPrivateKeys(t *testing.T) {
	for want, values := range map[bool]string{
		true: `10.0.0.1 100.64.0.1 224.0.0.1 239.255.255.250 255.255.255.255 ff05::2
			http://192.168.1.1:8080/a http://0x0a000001/ https://[fd00::1]/ http://intranet/a dc1.corp
			https://Wiki.Internal/a nas.home.arpa http://localhost:3000`,
		false: `192.0.2.1 223.0.0.1 240.0.0.1 100.1.1.1 2001:db8::1
			http://192.0.2.1/10.0.0.1 corp.example local.example.com http://10.0.0.1@example.com/
			CVE-2024-3094 d41d8cd98f00b204e9800998ecf8427e`,
	} {
		for value := range strings.FieldsSeq(values) {
			if key, err := InferKey(value); err != nil || key.IsPrivate() != want {
				t.Errorf("%s: IsPrivate is not %v (%v)", value, want, err)
			}
		}
	}
}
