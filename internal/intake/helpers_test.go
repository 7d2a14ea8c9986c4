package intake

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"terraform-provider-threatintel/internal/indicator/knowngood"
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

// lenient holds near misses back, at a time before every expiry in the samples.
var lenient = Policy{HoldBadValues: true, ValidAt: time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)}

func read(text string) (*File, error) { return lenient.Read(Source{Name: "file", Data: []byte(text)}) }

// values lists a file's keys, and then what is held back as reason(value).
func values(file *File) string {
	if file == nil {
		return ""
	}
	var texts []string
	for _, key := range file.Keys {
		texts = append(texts, key.Value)
	}
	for _, held := range file.Held {
		texts = append(texts, fmt.Sprintf("%s(%s)", held.Rule.Reason, held.Text()))
	}
	return strings.Join(texts, " ")
}

// sample is a file, and what values says of it.
type sample struct{ text, want string }

// checkSamples reads each sample with every line end.
func checkSamples(t *testing.T, samples map[string]sample, policy Policy, prose bool) {
	t.Helper()
	for name, test := range samples {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			got, err := policy.Read(Source{Name: "file", Data: []byte(strings.ReplaceAll(test.text, "\n", lineEnd)), Prose: prose})
			if err != nil || values(got) != test.want {
				t.Errorf("%s, with %q:\n got %s, %v\nwant %s", name, lineEnd, values(got), err, test.want)
				break
			}
		}
	}
}

// refusal returns the error that a user with no settings gets.
func refusal(data []byte) string {
	file, err := Policy{}.Read(Source{Name: "file", Data: data})
	if err == nil {
		return "no error, and " + values(file)
	}
	return err.Error()
}

// knownGood is the built-in list, and ours.example as the user's own value.
func knownGood(t testing.TB) *knowngood.Set {
	t.Helper()
	entry, err := knowngood.ParseEntry("ours.example")
	if err != nil {
		t.Fatal(err)
	}
	builder := knowngood.NewBuilder()
	builder.Add(entry, "known_good")
	return builder.Set(true)
}
