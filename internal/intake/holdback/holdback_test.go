package holdback

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/finding"
)

var newYear = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)

func value(text string, context finding.Context) finding.Value {
	key, err := indicator.InferKey(text)
	if refusal, refused := errors.AsType[*indicator.Error](err); refused {
		return finding.Refused(refusal, 1, context)
	}
	return finding.Value{Key: key, Line: 1, Context: context}
}

func expiring(text string) finding.Value {
	v := value(text, 0)
	v.Detail = &finding.Detail{ValidUntil: newYear}
	return v
}

func summary(result Result) string {
	var parts []string
	for _, key := range result.Keys {
		parts = append(parts, key.Value)
	}
	for _, held := range result.Held {
		parts = append(parts, fmt.Sprintf("%s=%s", held.Text(), held.Reason))
	}
	return strings.Join(parts, " ")
}

//nolint:gosec // The password is made up.
func TestWhatIsHeldBack(t *testing.T) {
	const ip, secret = "192.0.2.1", "ftp://user:hunter2@files.example.net/x"
	releasing := func(texts ...string) Policy { return Policy{Release: ReleaseOf(texts)} }
	for name, test := range map[string]struct {
		policy   Policy
		usesFlag bool
		values   []finding.Value
		want     string
	}{
		"to_ids unused": {values: []finding.Value{value(ip, finding.NotForDetection)}, want: ip},
		"to_ids used":   {usesFlag: true, values: []finding.Value{value(ip, finding.NotForDetection)}, want: ip + "=not_for_detection"},
		"a CVE has no to_ids": {
			usesFlag: true, values: []finding.Value{value("CVE-2099-0001", finding.NotForDetection)}, want: "CVE-2099-0001",
		},
		"benign wins":           {values: []finding.Value{value(ip, 0), value(ip, finding.Benign)}, want: ip + "=benign"},
		"unless it is revoked":  {values: []finding.Value{value(ip, 0), value(ip, finding.Benign|finding.Withdrawn)}, want: ip},
		"plain beats withdrawn": {values: []finding.Value{value(ip, finding.Withdrawn), value(ip, 0)}, want: ip},
		"each value once": {
			values: []finding.Value{value(ip, finding.Doubtful), value(ip, finding.Doubtful)}, want: ip + "=doubtful",
		},
		"no valid_at":     {values: []finding.Value{expiring(ip)}, want: ip},
		"just valid":      {policy: Policy{ValidAt: newYear.Add(-time.Second)}, values: []finding.Value{expiring(ip)}, want: ip},
		"just expired":    {policy: Policy{ValidAt: newYear}, values: []finding.Value{expiring(ip)}, want: ip + "=expired"},
		"released reason": {policy: releasing("Benign"), values: []finding.Value{value(ip, finding.Benign)}, want: ip},
		"a second reason stays": {
			policy: releasing("benign"), values: []finding.Value{value(ip, finding.Benign|finding.Doubtful)}, want: ip + "=doubtful",
		},
		"released value": {
			policy: releasing("192.0.2[.]1"), values: []finding.Value{value(ip, finding.Benign|finding.Doubtful)}, want: ip,
		},
		"no key to release": {
			policy: releasing("doubtful"), values: []finding.Value{value("word", finding.Doubtful)}, want: "word=doubtful",
		},
		"password": {
			policy: releasing("reference"), values: []finding.Value{value(secret, finding.Reference)},
			want: "ftp://user:***@files.example.net/x=credentials",
		},
		"released password": {policy: releasing(secret), values: []finding.Value{value(secret, 0)}, want: secret},
		"user alone":        {values: []finding.Value{value("http://user@example.net/a:b@c", 0)}, want: "http://user@example.net/a:b@c"},
	} {
		result, err := test.policy.Apply(finding.Document{Values: test.values, UsesDetectionFlag: test.usesFlag})
		if got := summary(result); err != nil || got != test.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, test.want)
		}
	}
}

func TestOnlyAValueWithNoValidOccurrenceHasLapsed(t *testing.T) {
	values := []finding.Value{expiring("192.0.2.1"), expiring("192.0.2.2"), value("192.0.2.2", 0)}
	result, _ := Policy{}.Apply(finding.Document{Values: values})
	if len(result.Keys) != 2 || len(result.Lapsed) != 1 || result.Lapsed[0].Value != "192.0.2.1" {
		t.Errorf("got %+v", result)
	}
}

func TestNearMisses(t *testing.T) {
	document := finding.Document{Strict: true, Values: []finding.Value{
		value("192.0.2.300", finding.Bad), value("hxxp://admin:hunter2@192.0.2.300/", finding.Bad),
	}}
	if _, err := (Policy{}).Apply(document); !errors.Is(err, ErrBadValues) ||
		!strings.Contains(err.Error(), `line 1: "192.0.2.300"`) || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("the error is %v", err)
	}
	if _, err := (Policy{AssumedTLP: tlp.Red}).Apply(document); err == nil || strings.Contains(err.Error(), "192.0.2") {
		t.Errorf("the error about a marked file is %v", err)
	}
	result, err := Policy{HoldBadValues: true}.Apply(document)
	if got := summary(result); err != nil || got != "192.0.2.300=bad_value hxxp://admin:***@192.0.2.300/=bad_value" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestWhatCannotBeReleased(t *testing.T) {
	for _, text := range []string{"credentials", "known_good", "unsupported", "bad_value", "doubtfull", "", "192.0.2.0/24"} {
		if new(Release).Add(text) == nil {
			t.Errorf("%q is accepted", text)
		}
	}
	if err := new(Release).Add("invoice.pdf"); err == nil || !strings.Contains(err.Error(), "file name") {
		t.Errorf("a file name gives %v, want the cause", err)
	}
}
