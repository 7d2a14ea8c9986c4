package intake

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-threatintel/internal/indicator"
)

var (
	hashMark = regexp.MustCompile(`\{(ok-)?(md5|sha1|sha256)\}`)
	hostile  = regexp.MustCompile(`evil\d*\.[a-z]+|192\.0\.2\.\d+|2001:db8::bad|bad0\w+|CVE-2024-\d+`)
)

// The files in testdata/kinds are made up, and model-labelled. Its README says how they are written.
func TestKindsOfFiles(t *testing.T) {
	policy := Policy{ValidAt: time.Date(2026, 12, 31, 0, 0, 0, 0, time.UTC), MinConfidence: 50, KnownGood: knownGood(t)}
	for _, group := range []string{"lists", "filters", "tables", "json", "prose", "markings", "secrets"} {
		all, err := os.ReadFile("testdata/kinds/" + group + ".txt") //nolint:gosec // The names are those above.
		if err != nil {
			t.Fatal(err)
		}
		for _, each := range strings.Split("\n"+string(all), "\n==> ")[1:] {
			head, text, _ := strings.Cut(each, "\n")
			name, want, _ := strings.Cut(head, " => ")
			text, source := withHashes(text), name
			if !strings.Contains(name, ".") { // It is only a title.
				source = "file"
			}
			file, err := policy.Read(Source{Name: source, Data: []byte(text), Prose: strings.HasPrefix(name, "prose")})
			if fault := faultOf(file, err, text, want); fault != "" {
				t.Errorf("%s, %s: %s\n%s", group, name, fault, values(file))
			}
		}
	}
}

// withHashes gives each mark a hash of its own.
func withHashes(text string) string {
	count := 0
	return hashMark.ReplaceAllStringFunc(text, func(mark string) string {
		count++
		match := hashMark.FindStringSubmatch(mark)
		start := map[string]string{"": "bad0", "ok-": "600d"}[match[1]]
		return fmt.Sprintf("%s%02x%s", start, count, strings.Repeat(md5Hex, 2))[:map[string]int{"md5": 32, "sha1": 40, "sha256": 64}[match[2]]]
	})
}

func faultOf(file *File, err error, text, want string) string {
	if words, isError := strings.CutPrefix(want, "error: "); isError || err != nil {
		if err == nil || !isError || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "hunter2") {
			return fmt.Sprint("the error is ", err)
		}
		return ""
	}
	var filed, shown []string
	for _, each := range file.Records {
		if !hostile.MatchString(each.Key.Value) && !slices.Contains(strings.Fields(want), each.Key.Value) {
			return each.Key.Value + " is filed"
		}
		filed, shown = append(filed, each.Key.Value), append(shown, each.Text(), each.Description())
	}
	for _, each := range file.Held {
		shown = append(shown, each.Text(), each.Description())
	}
	plain, _ := indicator.Refang(text)
	for _, value := range hostile.FindAllString(strings.ReplaceAll(plain, "[.]", "."), -1) {
		if !strings.Contains(strings.Join(filed, " "), value) {
			return value + " is not filed"
		}
	}
	_, marking, _ := strings.Cut(want, "TLP:")
	switch {
	case file.TLP.String() != marking:
		return "the marking is " + cmp.Or(file.TLP.String(), "missed")
	case strings.Contains(want, "held") && len(file.Held) == 0:
		return "nothing is held back"
	case strings.Contains(strings.Join(shown, " "), "hunter2"):
		return fmt.Sprintf("a secret is shown in %q", shown)
	}
	return ""
}
