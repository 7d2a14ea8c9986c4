package indicatorfile

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/holdback"
	"terraform-provider-threatintel/internal/testsupport/samples"
)

func TestLabelledCases(t *testing.T) {
	var cases map[string]struct {
		Keys []string       `json:"keys"`
		Held map[string]int `json:"held_back_counts"`
		TLP  string         `json:"tlp"`
	}
	if err := json.Unmarshal(samples.Read(t, "../cases/expected.json"), &cases); err != nil {
		t.Fatal(err)
	}
	for name, want := range cases {
		document, err := Parse(samples.Read(t, "../cases/"+name), Options{})
		got := sorted(document)
		var keys []string
		for _, key := range got.Keys {
			keys = append(keys, string(key.Type)+" "+key.Value)
		}
		slices.Sort(keys)
		isRight := slices.Equal(keys, want.Keys) && maps.Equal(holdback.Counts(got.Held), want.Held) && got.TLP.String() == want.TLP
		if err != nil || !isRight {
			t.Errorf("%s gives %s, TLP %q, %v; want %v", name, values(document), got.TLP, err, want)
		}
	}
}

func TestPublishedFiles(t *testing.T) {
	var floors map[string]map[indicator.Type]int
	if err := json.Unmarshal(samples.Read(t, "ioc-files/about-this-many.json"), &floors); err != nil {
		t.Fatal(err)
	}
	refusals := map[string]string{
		"Emotet-thread-hijacking": "it is an e-mail",
		"Election-Fraud":          "rtdb..firebaseio.com", // This and the next two are typing errors in the files.
		"APT33":                   "has 31 hexadecimal digits",
		"AppleJeus":               "has 63 hexadecimal digits",
	}
	// These stand in the files as links to reports, as names of files or apps, or as where a hosts file sends a name.
	neverKeys := []string{"app.sekoia.io", "com.android.", "cn.android.", "0.0.0.0", "readme.txt", ".chm", "murata.co.jp"}

files:
	for name, floor := range floors {
		data := samples.Read(t, "ioc-files/"+name)
		for part, want := range refusals {
			if strings.Contains(name, part) {
				if got := refusal(data, Options{}); !strings.Contains(got, want) {
					t.Errorf("%s gives %.200s; want %s", name, got, want)
				}
				continue files
			}
		}
		document, err := Parse(data, Options{})
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
		result, err := holdback.Policy{}.Apply(document)
		for _, key := range result.Keys {
			floor[key.Type]--
			if slices.ContainsFunc(neverKeys, func(part string) bool { return strings.Contains(key.Value, part) }) {
				t.Errorf("%s gives %s", name, key.Value)
			}
		}
		for kind, missing := range floor {
			if missing > 0 || err != nil {
				t.Errorf("%s lacks %d keys of type %s; error %v", name, missing, kind, err)
			}
		}
	}
}
