package knowngood

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/indicator"
)

func keyOf(t testing.TB, text string) indicator.Key {
	t.Helper()
	key, err := indicator.InferKey(text)
	if err != nil {
		t.Fatal(err)
	}
	return key
}

func setFrom(t testing.TB, file string, builtIn bool) *Set {
	t.Helper()
	builder := NewBuilder()
	if _, err := builder.AddFile("good.txt", []byte(file)); err != nil {
		t.Fatal(err)
	}
	return builder.Set(builtIn)
}

// expect checks values that are separated by white space.
func expect(t *testing.T, set *Set, want Origin, values string) {
	t.Helper()
	for value := range strings.FieldsSeq(values) {
		key := keyOf(t, value)
		if got, why := set.Covers(key), set.Why(key); got != want || (why == "") != (want == None) {
			t.Errorf("%s has the origin %d (%s), want %d", value, got, why, want)
		}
	}
}

func TestOwnEntries(t *testing.T) {
	set := setFrom(t, strings.Join([]string{"192.0.2.7", "198.51.100.9/24", "2001:DB8::/48", "Corp[.]Example.", "*.cdn.example",
		".lan", "bücher.example", "0xAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA", "8.8.8.8"}, "\n"), true)
	expect(t, set, Own, `192.0.2.7 ::ffff:192.0.2.7 http://192.0.2.7:8080/a http://3221225991/a 198.51.100.0 198.51.100.255/a
		2001:db8::1 https://[2001:db8::1]/a corp.example a.b.corp.example https://user@CORP.example:8443/a?b cdn.example printer.lan
		xn--bcher-kva.example md5:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa 8.8.8.8`)
	expect(t, set, None, `192.0.2.8 198.51.101.0 2001:db8:1::1 notcorp.example corp.example.evil.example http://corp.example@evil.example/
		http://evil.example/corp.example http://evil.example/?u=http://192.0.2.7/ bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb CVE-2024-3094`)

	for value, want := range map[string]string{
		"198.51.100.3":            `"198.51.100.9/24" in good.txt`,
		"http://a.corp.example/b": `"Corp[.]Example." in good.txt`,
		"1.1.1.1":                 "the built-in list (public resolvers)",
	} {
		if got := set.Why(keyOf(t, value)); got != want {
			t.Errorf("Why(%s) = %s, want %s", value, got, want)
		}
	}
}

func TestEntriesBelowADomain(t *testing.T) {
	set := setFrom(t, "b.shop.example.net\na.shop.example.net", true)
	const first = `"a.shop.example.net" in good.txt`
	for domain, want := range map[string]string{"example.net": first, "shop.example.net": first, "c.shop.example.net": ""} {
		if got := set.WhyBelow(domain); got != want {
			t.Errorf("WhyBelow(%s) = %s, want %s", domain, got, want)
		}
	}
}

func TestBadEntries(t *testing.T) {
	for text, want := range map[string]string{
		"":                           "is not an IP address, CIDR block, domain or hash",
		"intranet":                   "is not an IP address, CIDR block, domain or hash",
		"CVE-2024-3094":              "is not an IP address, CIDR block, domain or hash",
		"*":                          "is not an IP address, CIDR block, domain or hash",
		"*.":                         "is not an IP address, CIDR block, domain or hash",
		"192.0.2.300":                "is not a valid IP address",
		"192.0.2.1-192.0.2.9":        "is not a valid IP address",
		"192.0.2.0 255.255.255.0":    "is not a valid IP address",
		"192.0.2.0/33":               "needs a prefix length from 0 to 32",
		"2001:db8::/129":             "needs a prefix length from 0 to 128",
		"https://example.com/a":      "give the URL's host alone",
		"example.com:443":            "give the URL's host alone",
		"soc@example.com":            "e-mail address",
		"d41d8cd98f00b204e9800998ec": "is not an IP address, CIDR block, domain or hash",
	} {
		if _, err := ParseEntry(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("ParseEntry(%q) gave %v, want %s", text, err, want)
		}
	}
}

// BenchmarkMillionKeys loads 100,000 entries and checks a million keys, a third of each kind.
func BenchmarkMillionKeys(b *testing.B) {
	value := func(i int) string {
		scattered := i * 2654435761 % (1 << 32)
		return []string{
			fmt.Sprintf("%d.%d.%d.%d", 11+scattered>>26, scattered>>16&255, scattered>>8&255, scattered&255),
			fmt.Sprintf("www.site%d.com", scattered),
			fmt.Sprintf("a%031x", scattered),
		}[i%3]
	}
	var file strings.Builder
	keys := make([]indicator.Key, 1_000_000)
	for i := range keys {
		if keys[i] = keyOf(b, value(i)); i%10 == 0 {
			file.WriteString(value(i) + "\n")
		}
	}
	for b.Loop() {
		set, covered := setFrom(b, file.String(), true), 0
		for _, key := range keys {
			if set.Covers(key) == Own {
				covered++
			}
		}
		if covered < len(keys)/10 {
			b.Fatalf("%d keys are covered", covered)
		}
	}
}
