package intake

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/testsupport/samples"
)

// labelled is a shared case's entry in expected.json. The cases are made up, and model-labelled.
type labelled struct {
	Keys, May []string
	Held      map[string]int `json:"held_back_counts"`
	HoldsBack bool           `json:"holds_back"`
	OrError   string         `json:"or_error"`
	TLP       string
}

func TestLabelledCases(t *testing.T) {
	policy := Policy{ValidAt: time.Date(2026, 12, 31, 0, 0, 0, 0, time.UTC), KnownGood: knownGood(t)}
	for _, folder := range []string{"../cases/", "../open-cases/"} {
		var cases map[string]labelled
		if err := json.Unmarshal(samples.Read(t, folder+"expected.json"), &cases); err != nil || len(cases) == 0 {
			t.Fatal(err)
		}
		for name, want := range cases {
			got, err := policy.Read(Source{Name: name, Data: samples.Read(t, folder+name), Prose: strings.HasPrefix(name, "prose-")})
			if err != nil && (want.OrError == "" || !strings.Contains(err.Error(), want.OrError)) || err == nil && !want.fits(got) {
				t.Errorf("%s gives %s, %v; want %+v", name, values(got), err, want)
			}
		}
	}
}

func (want labelled) fits(got *File) bool {
	var keys []string
	unfiled := len(want.May)
	for _, key := range got.Keys {
		if text := string(key.Type) + " " + key.Value; slices.Contains(want.May, text) {
			unfiled--
		} else {
			keys = append(keys, text)
		}
	}
	slices.Sort(keys)
	return slices.Equal(keys, want.Keys) && got.TLP.String() == want.TLP && (len(got.Held) > 0 || !want.HoldsBack && unfiled == 0) &&
		(want.Held == nil || maps.Equal(HeldCounts(got.Held), want.Held))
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
	// The floors count expired and unflagged values.
	policy := Policy{Release: ReleaseOf([]string{"expired", "unflagged"})}

files:
	for name, floor := range floors {
		data := samples.Read(t, "ioc-files/"+name)
		for part, want := range refusals {
			if strings.Contains(name, part) {
				if got := refusal(data); !strings.Contains(got, want) {
					t.Errorf("%s gives %.200s; want %s", name, got, want)
				}
				continue files
			}
		}
		file, err := policy.Read(Source{Name: name, Data: data})
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		// A key must be in its file, letter for letter, once that is refanged. That catches one that was cut or joined.
		text := strings.ToLower(strings.NewReplacer("[", "", "]", "", `\`, "").Replace(string(data)))
		for _, key := range file.Keys {
			floor[key.Type]--
			host := key.Host().Name
			isMadeUp := !strings.Contains(host, "xn--") && !strings.Contains(text, host)
			if isMadeUp || slices.ContainsFunc(neverKeys, func(part string) bool { return strings.Contains(key.Value, part) }) {
				t.Errorf("%s gives %s", name, key.Value)
			}
		}
		for kind, missing := range floor {
			if missing > 0 {
				t.Errorf("%s lacks %d keys of type %s", name, missing, kind)
			}
		}
	}
}
