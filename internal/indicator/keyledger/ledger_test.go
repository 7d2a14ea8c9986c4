package keyledger_test

import (
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/keyledger"
)

func keys(t *testing.T, values ...string) []indicator.Key {
	t.Helper()
	var parsed []indicator.Key
	for _, value := range values {
		key, err := indicator.InferKey(value)
		if err != nil {
			t.Fatal(err)
		}
		parsed = append(parsed, key)
	}
	return parsed
}

func TestShownKeysAreNotMissing(t *testing.T) {
	const md5 = "0123456789abcdef0123456789abcdef"
	for name, c := range map[string]struct {
		shown                 [][2]string
		held, wanted, missing []string
	}{
		"respelled": {
			shown: [][2]string{
				{"ip", "0x00000000000000000000ffffc0000201"}, {"MAL", "0x0123456789ABCDEF0123456789ABCDEF"}, {"", "cve-2099-0001"},
			},
			wanted: []string{"192.0.2.1", md5, "CVE-2099-0001"},
		},
		"scheme dropped": {shown: [][2]string{{"URL", "example.com/a/"}}, wanted: []string{"http://example.com/a/"}},
		"a domain is not its URLs": {
			shown: [][2]string{{"URL", "example.com"}}, wanted: []string{"http://example.com", "http://example.com/"}, missing: []string{
				"http://example.com", "http://example.com/",
			},
		},
		"schemes are kept": {
			shown: [][2]string{{"URL", "example.com/a"}, {"URL", "https://example.net/"}}, wanted: []string{"ftp://example.com/a"},
			missing: []string{
				"ftp://example.com/a",
			},
		},
		"a held key comes before an exact one": {
			shown: [][2]string{{"URL", "example.com"}}, held: []string{"http://example.com"}, wanted: []string{"example.com"},
			missing: []string{
				"example.com",
			},
		},
		"another scheme": {
			shown: [][2]string{{"URL", "http://example.com/a"}}, wanted: []string{"https://example.com/a"}, missing: []string{
				"https://example.com/a",
			},
		},
		"another path case": {
			shown: [][2]string{{"URL", "example.com/a"}}, wanted: []string{"example.com/A"}, missing: []string{"example.com/A"},
		},
		"a URL is not its host": {
			shown: [][2]string{{"URL", "http://example.com/"}}, wanted: []string{"example.com"}, missing: []string{"example.com"},
		},
		"report is the exact key's": {
			shown: [][2]string{{"URL", "example.com/a"}}, wanted: []string{"http://example.com/a", "example.com/a"}, missing: []string{
				"http://example.com/a",
			},
		},
		"report is a held key's": {
			shown: [][2]string{{"URL", "example.com/a"}}, held: []string{"http://example.com/a"},
			wanted: []string{"https://example.com/a"}, missing: []string{"https://example.com/a"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			shown, ledger := &keyledger.Shown{}, keyledger.Ledger{}
			for _, report := range c.shown {
				shown.Add(report[0], report[1])
			}
			ledger.Sent(keys(t, c.held...))
			ledger.Confirm(shown, keys(t, c.wanted...))
			if got := ledger.Missing(keys(t, c.wanted...)); !slices.Equal(got, keys(t, c.missing...)) {
				t.Errorf("missing = %v, want %v", got, c.missing)
			}
		})
	}
}

func TestOnlyAKeyOnceShownCanBeGone(t *testing.T) {
	ledger, shown := keyledger.Ledger{}, &keyledger.Shown{}
	ledger.Sent(keys(t, "192.0.2.1", "192.0.2.2"))
	shown.Add("IP", "192.0.2.1")
	if gone := ledger.Confirm(shown, nil); len(gone) != 0 {
		t.Fatalf("gone = %v", gone)
	}
	ledger.Forget(ledger.Confirm(&keyledger.Shown{}, nil))
	if got := ledger.Missing(keys(t, "192.0.2.1", "192.0.2.2")); !slices.Equal(got, keys(t, "192.0.2.1")) {
		t.Errorf("missing = %v", got)
	}
}

func TestStoredLedgerOpensEqual(t *testing.T) {
	ledger, shown := keyledger.Ledger{}, &keyledger.Shown{}
	ledger.Sent(keys(t, "192.0.2.1", "https://example.com/", "example.com", "CVE-2099-0001"))
	shown.Add("URL", "example.com")
	ledger.Confirm(shown, nil)

	var stored keyledger.Stored
	data, _ := json.Marshal(ledger.Store())
	if err := json.Unmarshal(data, &stored); err != nil {
		t.Fatal(err)
	}
	opened, err := stored.Open()
	if err != nil || !maps.Equal(opened, ledger) {
		t.Errorf("opened %v, %v; want %v", opened, err, ledger)
	}
	if want := map[indicator.Type]int{"IP": 1, "URL": 2, "VUL": 1}; !maps.Equal(opened.Counts(), want) {
		t.Errorf("counts = %v", opened.Counts())
	}
	stored.Sent = stored.Sent[1:]
	if _, err := stored.Open(); err == nil {
		t.Error("a damaged ledger opened")
	}
}

// A changed fingerprint would have every key in a released state sent again.
func TestFingerprintsNeverChange(t *testing.T) {
	for value, want := range map[string]string{
		"192.0.2.1":                        "0dff3fc92fd880d600000000",
		"example.com":                      "68de69bdbbabee6900000000",
		"https://example.com/a/":           "5955c683ea591ef43cfe9331",
		"0123456789abcdef0123456789abcdef": "a3f7d416bea9b5c000000000",
		"CVE-2099-0001":                    "eac1f9a14dbc17f100000000",
	} {
		ledger := keyledger.Ledger{}
		ledger.Sent(keys(t, value))
		if got := hex.EncodeToString(ledger.Store().Sent); got != want {
			t.Errorf("%s is stored as %s, want %s", value, got, want)
		}
	}
}
