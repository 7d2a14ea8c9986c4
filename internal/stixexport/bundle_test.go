package stixexport_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/stixexport"
	"terraform-provider-threatintel/internal/testsupport/samples"
)

var created = time.Date(2026, 1, 31, 10, 0, 0, 0, time.FixedZone("", 3600))

// patterns maps each value to the pattern that it must get. A CVE has none.
var patterns = map[string]string{
	"192.0.2.1":                        `[ipv4-addr:value = '192.0.2.1']`,
	"2001:DB8::1":                      `[ipv6-addr:value = '2001:db8::1']`,
	"Evil.example":                     `[domain-name:value = 'evil.example']`,
	"bücher.example":                   `[domain-name:value = 'xn--bcher-kva.example']`,
	"evil.example/a":                   `[url:value = 'http://evil.example/a' OR url:value = 'https://evil.example/a']`,
	"evil.example:8080":                `[url:value = 'http://evil.example:8080' OR url:value = 'https://evil.example:8080']`,
	"e.example/?u=ftp://b":             `[url:value = 'http://e.example/?u=ftp://b' OR url:value = 'https://e.example/?u=ftp://b']`,
	"https://evil.example":             `[url:value = 'https://evil.example']`,
	`http://evil.example/it's\']é?a&b`: `[url:value = 'http://evil.example/it\'s\\\']é?a&b']`,
	strings.Repeat("a1", 16):           `[file:hashes.MD5 = '` + strings.Repeat("a1", 16) + `']`,
	strings.Repeat("B2", 20):           `[file:hashes.'SHA-1' = '` + strings.Repeat("b2", 20) + `']`,
	strings.Repeat("c3", 32):           `[file:hashes.'SHA-256' = '` + strings.Repeat("c3", 32) + `']`,
	"cve-2021-44228":                   "",
}

func keyOf(t *testing.T, value string) indicator.Key {
	t.Helper()
	key, err := indicator.InferKey(value)
	if err != nil {
		t.Fatal(err)
	}
	return key
}

func allKeys(t *testing.T) (keys []indicator.Key) {
	t.Helper()
	for value := range patterns {
		keys = append(keys, keyOf(t, value))
	}
	return keys
}

func write(t *testing.T, level tlp.Level, keys ...indicator.Key) string {
	t.Helper()
	text, err := stixexport.Of(keys, created, level)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestPatternsAndStableIDs(t *testing.T) {
	whole := write(t, tlp.Green, allKeys(t)...)
	if again := write(t, tlp.Green, append(allKeys(t), allKeys(t)...)...); again != whole {
		t.Errorf("the order or repeats of the keys changed the text:\n%s\n%s", whole, again)
	}
	for value, pattern := range patterns {
		var alone struct {
			Objects []struct{ ID, Pattern, Created string }
		}
		if err := json.Unmarshal([]byte(write(t, tlp.Green, keyOf(t, value))), &alone); err != nil {
			t.Fatal(err)
		}
		if got := alone.Objects[1]; got.Pattern != pattern || got.Created != "2026-01-31T09:00:00.000Z" ||
			strings.Count(whole, got.ID) != 1 {
			t.Errorf("%s gives %+v, want the pattern %s and an id that is once in\n%s", value, got, pattern, whole)
		}
	}
}

func TestIDsStayAsPublished(t *testing.T) {
	if got := write(t, tlp.Unmarked, keyOf(t, "192.0.2.1")); !strings.Contains(got, "indicator--851c7a1f-139a-5492-b864-28df3e7ebd4b") {
		t.Errorf("the id has changed, so receivers would see every indicator as new:\n%s", got)
	}
}

func TestDifferentObjectsNeverShareAnID(t *testing.T) {
	objects, keys := map[string]string{}, allKeys(t)
	for _, key := range allKeys(t) { // The same text may stand in two lists.
		if asURL, err := indicator.ParseKey(indicator.URL, key.Value); err == nil {
			keys = append(keys, asURL)
		}
	}
	for level := tlp.Unmarked; level <= tlp.Red; level++ {
		for _, later := range []time.Duration{0, time.Microsecond, time.Millisecond, 24 * time.Hour} {
			text, err := stixexport.Of(keys, created.Add(later), level)
			var bundle struct{ Objects []json.RawMessage }
			if err != nil || json.Unmarshal([]byte(text), &bundle) != nil {
				t.Fatal(text, err)
			}
			for _, object := range append(bundle.Objects, json.RawMessage(text)) {
				var head struct{ ID string }
				if err := json.Unmarshal(object, &head); err != nil {
					t.Fatal(err)
				}
				if earlier, seen := objects[head.ID]; seen && earlier != string(object) {
					t.Errorf("one id has two objects:\n%s\n%s", earlier, object)
				}
				objects[head.ID] = string(object)
			}
		}
	}
}

func TestReadingBackGivesTheKeysAndTheMarking(t *testing.T) {
	for level := tlp.Unmarked; level <= tlp.Red; level++ {
		for _, keys := range [][]indicator.Key{indicator.Merge(allKeys(t)), nil} {
			policy := intake.Policy{Release: intake.ReleaseOf([]string{"doubtful"})} // One URL has a quote and a backslash.
			got, err := policy.Read(intake.Source{Data: []byte(write(t, level, keys...))})
			if err != nil || !slices.Equal(got.Keys, keys) || got.TLP != level || len(got.Held)+len(got.Notes) > 0 {
				t.Errorf("TLP %q read back as %+v, with the error %v", level, got, err)
			}
		}
	}
}

func TestTwoPagesAreNotReadAsTheirWholeHost(t *testing.T) {
	got, err := intake.Policy{}.Read(intake.Source{Data: []byte(`{"type": "bundle", "objects": [{"type": "indicator", "name": "evil.example",
		"pattern": "[url:value = 'http://evil.example' OR url:value = 'https://evil.example']"}]}`)})
	if err != nil || !slices.Equal(got.Keys, []indicator.Key{keyOf(t, "http://evil.example"), keyOf(t, "https://evil.example")}) {
		t.Error(got, err)
	}
}

func TestBundlesMeetTheSchema(t *testing.T) {
	validate := samples.STIXValidator(t, "common/bundle.json")
	for level := tlp.Unmarked; level <= tlp.Red; level++ {
		for _, text := range []string{write(t, level, allKeys(t)...), write(t, level)} {
			if err := validate([]byte(text)); err != nil {
				t.Errorf("%v\n%s", err, text)
			}
		}
	}
	if validate([]byte(strings.ReplaceAll(write(t, tlp.Red, allKeys(t)...), "valid_from", "x_from"))) == nil {
		t.Error("the schema takes an indicator with no valid_from, so it checks nothing")
	}
}
