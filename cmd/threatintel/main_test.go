//nolint:gosec // The passwords are made up, and the files are the project's own.
package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unicode"
)

var repository = map[string]string{
	"intel/phishing.txt":        "# Landing pages\nhxxps://Login.Evil[.]example/a,b  # kit\n192.0.2[.]1\n8.8.8.8\n10.0.0.1\n192.0.2.200\n",
	"intel/deep/samples.csv":    "indicator,confidence,valid_until\n192.0.2.1,90,\n192.0.2.2,10,\n192.0.2.3,90,2020-01-01\n",
	"intel/false-positives.txt": "192.0.2.128/25\n",
	"intel/partner.txt":         "# TLP:AMBER\n198.51.100.77  # their secret server\n10.77.77.77\n",
	"intel/.hidden/old.txt":     "192.0.2.99\n",
	"intel/README.md":           "# Our files\n\n- https://github.com/acme/intel\n",
	"intel/deep/LICENSE":        "Anyone may copy these files.\n",
	"more/license-scam.txt":     "*.wild.example\nhttp://203.0.113.9:8080/x\nhttps://me:pw@c2.example/x\nbücher.example\n",
	"typo.txt":                  "192.0.2.5\n192.0.2.300\n",
	"advisory.txt":              "It calls home to c2[.]example[.]net every hour.\n",
	"ours.txt":                  "192.0.2.0/31\n",
	"-odd.txt":                  "192.0.2.6\n",
}

func enter(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func runWith(args ...string) (code int, stdout, stderr string) {
	var out, errs bytes.Buffer
	code = run(args, &out, &errs)
	return code, out.String(), errs.String()
}

func TestCommands(t *testing.T) {
	enter(t, repository)
	for command, want := range map[string]struct {
		code         int
		shows, hides string // each has its texts between bars
	}{
		"check intel": {0, "intel/phishing.txt|https://login.evil.example/a,b|Landing pages|well_known|4 files: 4 keys|-show-tlp AMBER",
			"198.51.100.77|10.77.77.77|secret server|192.0.2.99|acme"},
		"check intel -show-tlp amber":                                    {0, "198.51.100.77|their secret server", "hidden"},
		"check intel --show_tlp=GREEN":                                   {0, "hidden", "198.51.100.77"},
		"check intel/phishing.txt -assume-tlp RED":                       {0, "-show-tlp RED", "evil|8.8.8.8"},
		"check intel/phishing.txt -release 8.8.8.8,private":              {0, "5 keys|0 held back", ""},
		"check intel/phishing.txt -builtin-known-good=false":             {0, "4 keys", "known_good"},
		"check intel/phishing.txt -known-good evil.example,192.0.2.0/24": {0, "0 keys|own_known_good", ""},
		"check intel/phishing.txt -known-good-files ours.txt":            {0, "2 keys|own_known_good", ""},
		"check intel/phishing.txt -review-limit 1":                       {0, "2 not shown", ""},
		"check intel/deep -min-confidence 50":                            {0, "1 key |1 expired, 1 low_confidence", ""},
		"check intel/deep -valid-at 2019-01-01":                          {0, "3 keys", ""},
		"check -text-sources advisory.txt":                               {0, "c2.example.net|1 key ", ""},
		"check advisory.txt -text-sources ./advisory.txt":                {0, "1 file: 1 key ", ""},
		"check typo.txt -hold-bad-values":                                {0, "1 bad_value", ""},
		"check intel/deep":                                               {0, "1 file|LICENSE is not read", ""},
		"check intel intel/README.md":                                    {0, "5 files|github.com/acme", "README.md is not read"},
		"check more":                                                     {0, "1 file: 2 keys", "not read"},
		"check -- -odd.txt":                                              {0, "192.0.2.6", ""},

		"check typo.txt intel/deep":                 {1, "Error: cannot use typo.txt|line 2|-hold-bad-values|192.0.2.2", ""},
		"check intel/deep -columns nothing":         {1, "cannot use -columns", ""},
		"check missing.txt":                         {1, "missing.txt|does not exist", "0 files"},
		"check -json intel missing.txt":             {1, "missing.txt", "records"},
		"check intel -known-good-files missing.txt": {1, "missing.txt", "keys"},

		"why 192[.]0[.]2[.]1 intel":                {0, "192.0.2.1 is a key|samples.csv:2: gives the key|phishing.txt:3", ""},
		"why HXXPS://login.EVIL.example/a,b .":     {0, "intel/phishing.txt:2|under Landing pages", ""},
		"why 8.8.8.8 intel":                        {0, "is not a key|phishing.txt:4: held back as known_good|rule well_known", ""},
		"why 192.0.2.200 intel":                    {0, "positives.txt:1|value 192.0.2.128/25|phishing.txt:6|cleared_elsewhere", ""},
		"why 192.0.2.128/25 intel":                 {0, "false-positives.txt:1|allowlist_file", ""},
		"why c2.example.net .":                     {0, "advisory.txt:1: gives the key|read as prose", "advisory.txt was not searched"},
		"why 192.0.2.5 typo.txt":                   {0, "typo.txt:1", ""},
		"why 198.51.100.77 intel":                  {0, "partner.txt:2|TLP:AMBER", "198.51.100.77|secret server"},
		"why 8.8.8.8 intel -json":                  {0, `"found": true|"is_key": false|"rule": "well_known"`, ""},
		"why login.evil.example intel":             {0, "is not a key|phishing.txt:2: has the related value https://login.evil.example/a,b", ""},
		"why evil[.]example intel -json":           {0, `"is_key": false|"related": true`, ""},
		"why login.evil.example/a,b intel":         {0, "phishing.txt:2", ""},
		"why login.evil.example/b intel":           {1, "Not found", ""},
		"why vil.example intel":                    {1, "Not found", ""},
		"why 192.0.2.0/30 intel":                   {0, "samples.csv:2|samples.csv:3|samples.csv:4|phishing.txt:3", "192.0.2.200"},
		"why 192.0.2.1:443 intel":                  {0, "phishing.txt:3", ""},
		"why 198.51.100.0/24 intel":                {0, "partner.txt:2: has the related value (not shown)", "198.51.100.77"},
		"why 203.0.113.9 more":                     {0, "scam.txt:2", ""},
		"why a.wild.example more":                  {0, "scam.txt:1", ""},
		"why http://c2.example/x more":             {0, "scam.txt:3|secret_in_url", "pw"},
		"why https://xn--bcher-kva.example/a more": {0, "scam.txt:4", ""},
		"why https://github.com/acme/intel intel":  {0, "README.md:3|check does not read this file", ""},
		"why nonsense intel more":                  {1, "Not found", ""},
		"why 192.0.2.99 intel":                     {1, "Not found in 5 files.", ""},
		"why 192.0.2.1 intel gone.txt":             {1, "gone.txt|is a key", ""},

		"":                                {2, "give a command", ""},
		"lint intel":                      {2, `"lint" is not a command`, ""},
		"check":                           {2, "name the files", ""},
		"why 192.0.2.1":                   {2, "give a value", ""},
		"check intel -verbose":            {2, "no flag -verbose", ""},
		"check intel -show-tlp":           {2, "-show-tlp needs its MARKING", ""},
		"check intel -show-tlp purple":    {2, "not a TLP marking", ""},
		"check intel -min-confidence 101": {2, "at most 100", ""},
		"check intel -release personal":   {2, "cannot be released as a whole", ""},
		"check -h":                        {0, "Usage:|-known-good-files FILE", ""},
		"version":                         {0, "threatintel dev", ""},
	} {
		code, stdout, stderr := runWith(strings.Fields(command)...)
		output := stdout + stderr
		ok := code == want.code
		for text := range strings.SplitSeq(want.shows, "|") {
			ok = ok && strings.Contains(output, text)
		}
		for text := range strings.SplitSeq(want.hides, "|") {
			ok = ok && (text == "" || !strings.Contains(output, text))
		}
		if !ok {
			t.Errorf("threatintel %s: want %+v, got the exit code %d and\n%s", command, want, code, output)
		}
	}
}

func TestLinksToFoldersAreFollowed(t *testing.T) {
	enter(t, map[string]string{"intel/a.txt": "192.0.2.1\n", "vendor/b.txt": "192.0.2.2\n"})
	if err := os.Symlink("../vendor", "intel/linked"); err != nil {
		t.Skip("this system makes no links: ", err)
	}
	if code, stdout, stderr := runWith("check", "intel"); code != 0 || !strings.Contains(stdout, "2 files: 2 keys") {
		t.Error(code, stdout, stderr)
	}
	if err := os.Symlink("../intel", "vendor/back"); err != nil {
		t.Fatal(err)
	}
	if code, stdout, stderr := runWith("check", "intel"); code != 1 || !strings.Contains(stderr, "a folder that holds it") {
		t.Error(code, stdout, stderr)
	}
}

func TestJSONHasTheRecordsAndNoMarkedValue(t *testing.T) {
	enter(t, map[string]string{
		"a.csv": "indicator,description,confidence,valid_until\n192.0.2.1,Beacon,90,2999-01-01T00:00:00Z\n" +
			"https://me:hunter2@c2.example/,,,\n",
		"b.txt": "# TLP:RED\n198.51.100.77  # secret\n",
	})
	code, stdout, stderr := runWith("check", "-json", ".")
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(stdout)); err != nil || code != 0 || stderr != "" {
		t.Fatal(code, err, stdout, stderr)
	}
	want := `{"records":[{"value":"192.0.2.1","type":"IP","kind":"ipv4","source":"a.csv","line":2,"tlp":null,"description":"Beacon",` +
		`"confidence":90,"valid_until":"2999-01-01T00:00:00Z"},{"value":null,"type":"IP","kind":"ipv4","source":"b.txt","line":2,` +
		`"tlp":"RED","description":null,"confidence":null,"valid_until":null}],"held_back":[{"value":"https://me:***@c2.example/",` +
		`"type":"URL","kind":"url","source":"a.csv","line":3,"tlp":null,"description":null,"confidence":null,"valid_until":null,` +
		`"reason":"credentials","rule":"secret_in_url"}],"key_counts":{"IP":2,"MAL":0,"URL":0,"VUL":0},` +
		`"held_back_counts":{"credentials":1},"tlp":"RED"}`
	if compact.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &compact, want)
	}
}

func TestNoWordsShowAValueThatAnotherFileMarks(t *testing.T) {
	enter(t, map[string]string{
		"a.csv": "indicator,description\n192.0.2.1,talks to canary[.]example.net\n10.0.0.1,Ticket #4: seen with (CANARY.example.net).\n" +
			"192.0.2.2,Beacon\n",
		"b.txt":   "# Hosts behind canary.example.net\n192.0.2.3\n",
		"red.csv": "# TLP:RED\nindicator,canary.example.org\ncanary.example.net,x\n",
	})
	for _, command := range []string{
		"check .", "check . -json", "why 192.0.2.0/24 .", "why 10.0.0.1 . -json", "check . -columns other", "check red.csv -columns other",
	} {
		_, stdout, stderr := runWith(strings.Fields(command)...)
		if strings.Contains(strings.ToLower(stdout+stderr), "canary") {
			t.Errorf("%s prints\n%s%s", command, stdout, stderr)
		}
		_, stdout, stderr = runWith(strings.Fields(command + " -show-tlp RED")...)
		if !strings.Contains(strings.ToLower(stdout+stderr), "canary") {
			t.Errorf("%s hides the value even with -show-tlp:\n%s%s", command, stdout, stderr)
		}
	}
	if _, stdout, _ := runWith("check", "."); !strings.Contains(stdout, "Beacon") {
		t.Errorf("other words are hidden too:\n%s", stdout)
	}
}

// Otherwise check would pass a folder on which the plan fails, or review other files than the plan reads.
func TestExamplesAndHookPassOverTheSameFiles(t *testing.T) {
	pattern := strings.TrimPrefix(notIndicators.String(), "(?i)")
	for _, name := range []string{
		".pre-commit-hooks.yaml", "examples/complete/collection/.github/workflows/collection.yml", "examples/complete/collection/main.tf",
		"examples/complete/one-folder/main.tf", "examples/data-sources/threatintel_indicator_files/data-source.tf",
	} {
		text, err := os.ReadFile(filepath.Join("..", "..", name))
		if err != nil || !strings.Contains(strings.ReplaceAll(string(text), `\\`, `\`), pattern) {
			t.Errorf("%s does not have the pattern %s (%v)", name, pattern, err)
		}
	}
}

func TestNoControlCharacterIsPrinted(t *testing.T) {
	const rude = "\x1b[2J\a\u009b\u202e\x7f\U000e0001"
	enter(t, map[string]string{
		"in/a" + rude + "\n::error::x.txt":  "# Head" + rude + "\n192.0.2.1  # note" + rude + "\n",
		"bad/b" + rude + "\n::error::x.txt": "192.0.2.1\n192.0.2.300  # " + rude + "\n",
	})
	for _, args := range [][]string{
		{"check", "."}, {"check", "in", "-json"}, {"why", "192.0.2.1", "."}, {"why", "192.0.2.1", ".", "-json"},
		{"check", rude}, {"-" + rude}, {"why", rude, "."},
	} {
		_, stdout, stderr := runWith(args...)
		output := stdout + stderr
		if output == "" || strings.Contains(output, "\n::") || strings.HasPrefix(stdout, "{") && !json.Valid([]byte(stdout)) ||
			strings.ContainsFunc(output, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }) {
			t.Errorf("%q prints %q", args, output)
		}
	}
}

// Terraform's libraries would make the program large and slow to start.
func TestNoTerraformOrNetworkClientIsLinked(t *testing.T) {
	linked, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	if err != nil || !bytes.Contains(linked, []byte("internal/intake")) {
		t.Fatal("go list failed", err)
	}
	for name := range strings.Lines(string(linked)) {
		if strings.Contains(name, "hashicorp/") || strings.Contains(name, "internal/client") {
			t.Errorf("the program links %s", name)
		}
	}
}
