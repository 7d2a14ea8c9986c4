package indicatorfile

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/intake/finding"
	"terraform-provider-threatintel/internal/intake/holdback"
)

const (
	md5Hex   = "0123456789abcdef0123456789abcdef"
	md5Key   = "MD5:" + md5Hex
	sha1Hex  = md5Hex + "01234567"
	sha1Key  = "SHA1:" + sha1Hex
	otherMD5 = "fedcba9876543210fedcba9876543210"
	// both is what most samples hold.
	both = "192.0.2.1 evil.example"
)

// sorted is what the default policy makes of a document, with near misses held back.
func sorted(document finding.Document) holdback.Result {
	result, _ := holdback.Policy{HoldBadValues: true}.Apply(document)
	return result
}

// values lists a document's keys, and then what is held back as reason(value).
func values(document finding.Document) string {
	var texts []string
	result := sorted(document)
	for _, key := range result.Keys {
		texts = append(texts, key.Value)
	}
	for _, held := range result.Held {
		texts = append(texts, fmt.Sprintf("%s(%s)", held.Reason, held.Text()))
	}
	return strings.Join(texts, " ")
}

// sample is a file, and what values says of it.
type sample struct{ text, want string }

// checkSamples reads each sample with every line end.
func checkSamples(t *testing.T, samples map[string]sample, options Options) {
	t.Helper()
	for name, test := range samples {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			got, err := Parse([]byte(strings.ReplaceAll(test.text, "\n", lineEnd)), options)
			if err != nil || values(got) != test.want {
				t.Errorf("%s, with %q:\n got %s, %v\nwant %s", name, lineEnd, values(got), err, test.want)
				break
			}
		}
	}
}

// refusal returns the error that a user with no settings gets.
func refusal(data []byte, options Options) string {
	document, err := Parse(data, options)
	if err == nil {
		_, err = holdback.Policy{}.Apply(document)
	}
	if err == nil {
		return "no error, and " + values(document)
	}
	return err.Error()
}
