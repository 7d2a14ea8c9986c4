//nolint:gosec // The passwords are made up.
package intake

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
)

// combine reads files, which are given as name, text, name, text and so on.
func combine(t *testing.T, policy Policy, files ...string) (*Batch, error) {
	t.Helper()
	var read []*File
	for pair := range slices.Chunk(files, 2) {
		file, err := policy.Read(Source{Name: pair[0], Data: []byte(pair[1]), Prose: strings.HasSuffix(pair[0], ".eml")})
		if err != nil {
			t.Fatalf("%s: %v", pair[0], err)
		}
		read = append(read, file)
	}
	return policy.Combine(read...)
}

func summary(batch *Batch) string { return values(&File{Keys: batch.Keys, Held: batch.Held}) }

func TestARecordKeepsWhatItsFileSays(t *testing.T) {
	batch, _ := combine(t, Policy{},
		"a.txt", "## Loader\nSHA-1: "+sha1Hex+"\n\nServers\n192.0.2.1 (first stage)\nC2: a[.]example\n192.0.2.2\n",
		"b.csv", "# TLP:CLEAR\nvalue,confidence,tlp,expires,description\nb.example,75%,green,2099-01-01,see https://bob:pw@c.example/\n"+
			"192.0.2.2,0.5,amber,,\nc.example,,,,")
	var got []string
	for each := range batch.Records() {
		got = append(got, fmt.Sprintf("%s %s %s:%d %q %s %d %s", each.Key.Value, each.Kind(), each.Source, each.Line,
			each.Description(), each.TLP, each.Confidence, strings.TrimPrefix(each.ValidUntil.Format(time.DateOnly), "0001-01-01")))
	}
	want := []string{
		sha1Key + ` sha1 a.txt:2 "Loader"  0 `,
		`192.0.2.1 ipv4 a.txt:5 "first stage"  0 `,
		`a.example domain a.txt:6 "C2"  0 `,
		`192.0.2.2 ipv4 a.txt:7 "Servers" AMBER 0 `, // the marking that another file gives it
		`b.example domain b.csv:3 "see https://bob:***@c.example/" GREEN 75 2099-01-02`,
		`c.example domain b.csv:5 "" AMBER 0 `, // the highest of its file, since it has none of its own
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestOneFileClearsAValueForAllOfItsBlock(t *testing.T) {
	files := []string{"a.txt", "192.0.2.1\n198.51.100.7\na.example\nb.example", "triage.csv", "value,verdict\na[.]example,false positive",
		"false-positives.txt", "198.51.100.0/24"}
	for release, want := range map[string]string{
		"":          "192.0.2.1 b.example benign(198.51.100.7) benign(a.example) benign(a.example) benign(198.51.100.0/24)",
		"a.example": "192.0.2.1 a.example b.example benign(198.51.100.7) benign(198.51.100.0/24)",
		"benign":    "192.0.2.1 198.51.100.7 a.example b.example unsupported(198.51.100.0/24)",
	} {
		if batch, _ := combine(t, Policy{Release: ReleaseOf(strings.Fields(release))}, files...); summary(batch) != want {
			t.Errorf("with %q released:\n got %s\nwant %s", release, summary(batch), want)
		}
	}
}

func TestListedValuesFollowThePolicy(t *testing.T) {
	var keys []indicator.Key
	for _, text := range []string{"8.8.8.8", "10.0.0.1", "", "https://bob:pw@a.example/", "update.zip", "ours.example", "1.1.1.1"} {
		key, _ := indicator.InferKey(text)
		keys = append(keys, key)
	}
	file := Policy{KnownGood: knownGood(t), Release: ReleaseOf([]string{"1.1.1.1", "ours.example"})}.Listed("urls", keys)
	want := "1.1.1.1 update.zip known_good(8.8.8.8) private(10.0.0.1) credentials(https://bob:***@a.example/) known_good(ours.example)"
	if values(file) != want || file.Held[2].Line != 4 {
		t.Errorf("got %s", values(file))
	}
}

func TestOnlySomeReasonsAreReleasedWhole(t *testing.T) {
	for _, rule := range Rules {
		if _, err := ParseRelease(string(rule.Reason)); (err == nil) != rule.Reason.CanBeReleasedWhole() {
			t.Errorf("%s gives %v", rule.Reason, err)
		}
	}
	if _, err := ParseRelease("https://bob:hunter2@a example/"); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

func TestSecretsAreMasked(t *testing.T) {
	for text, want := range map[string]string{
		"https://ghp_0123456789abcdef@a.example/x":          "credentials(https://***@a.example/x)",
		"https://a.example/cb?id=1&access_token=abc#top":    "credentials(https://a.example/cb?id=1&access_token=***#top)",
		"https://a.example/?password=a&u=ann%40example.com": "credentials(https://a.example/?password=***&u=***)",
		"https://a.example/x/ann@example.com":               "personal(https://a.example/x/***)",
		"hxxp://bob:pw@a..example/?api_key=k":               "bad_value(hxxp://bob:***@a..example/?api_key=***)",
	} {
		if file, err := read(text); values(file) != want {
			t.Errorf("%s gives %s, %v", text, values(file), err)
		}
	}
	if got := refusal([]byte("# TLP:RED\n192.0.2.300")); strings.Contains(got, "192") || !strings.Contains(got, "line 2") {
		t.Errorf("the error about a marked file is %s", got)
	}
}

func zipped(t *testing.T, name, text string) string {
	t.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	file, _ := archive.Create(name)
	if _, err := file.Write([]byte(text)); err != nil || archive.Close() != nil {
		t.Fatal(err)
	}
	return data.String()
}

func mailWith(headers, text string) string {
	return "From: a@b.example\nTo: c@d.example\nContent-Type: multipart/mixed; boundary=x\n\n--x\n\nSee 198.51.100[.]7.\n--x\n" + headers +
		"\nContent-Transfer-Encoding: base64\n\n" + base64.StdEncoding.EncodeToString([]byte(text)) + "\n--x--\n"
}

func TestAMarkingIsSeenWhereverItStands(t *testing.T) {
	const undefined = `{"type":"indicator","spec_version":"2.1","id":"indicator--1","pattern":"[ipv4-addr:value='192.0.2.1']",` +
		`"object_marking_refs":["marking-definition--1"]}`
	attachment := func(name string) string { return "Content-Disposition: attachment; filename=" + name }
	for name, text := range map[string]string{
		"iocs_TLP-RED.txt": "192.0.2.1",
		"tlp-red/iocs.txt": "192.0.2.1",
		"undefined.json":   undefined,
		"a.zip":            zipped(t, "TLP_RED/a.txt", "192.0.2.1"),
		"comments.csv":     "# TLP:RED\n#\n# made on Monday\nvalue,note\n192.0.2.1,a",
		"last-line.csv":    "value,note\n192.0.2.1,a\n# TLP:RED",
		"table.eml":        mailWith(attachment("a.csv"), "value,tlp\n192.0.2.1,red"),
		"stix.eml":         mailWith(attachment("a.json"), undefined),
		"zip.eml":          mailWith(attachment("a.zip"), zipped(t, "a.txt", "# TLP:RED\n192.0.2.1")),
		"name.eml":         mailWith(attachment("TLP-RED.txt"), "192.0.2.1"),
		"picture.eml":      mailWith("Content-Type: text/html", `<p>192.0.2[.]1 <img src="a.png" alt="TLP:RED"></p>`),
	} {
		batch, _ := combine(t, Policy{}, name, text)
		if key := (indicator.Key{Type: indicator.IP, Value: "192.0.2.1"}); !indicator.Contains(batch.Keys, key) || !batch.Hidden(key) {
			t.Errorf("%s gives %s, marked %q", name, summary(batch), batch.TLP)
		}
		for each := range batch.Records() {
			if each.TLP != tlp.Red {
				t.Errorf("in %s, %s is marked %q", name, each.Key.Value, each.TLP)
			}
		}
	}
	if batch, _ := combine(t, Policy{AssumedTLP: tlp.Green}, "a.json", undefined); batch.TLP != tlp.Green {
		t.Errorf("with assume_tlp, an undefined marking is %q", batch.TLP)
	}
}

func TestArchivesAreBounded(t *testing.T) {
	nested := "192.0.2.1"
	for range maxNesting + 1 {
		nested = zipped(t, "a", nested)
	}
	for text, want := range map[string]string{nested: "nested more than", zipped(t, "a.txt", "\n192.0.2.300"): `"a.txt", line 2`} {
		if got := refusal([]byte(text)); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestColumnsAreAnErrorOnlyIfNoTableHasThem(t *testing.T) {
	policy := Policy{Columns: []string{"peer"}}
	batch, err := combine(t, policy, "a", "ip,note\n192.0.2.1,a", "b", "peer,ip\nevil.example,192.0.2.9")
	if err != nil || summary(batch) != both {
		t.Errorf("got %s, %v", summary(batch), err)
	}
	if _, err := combine(t, policy, "a", "ip,note\n192.0.2.1,a"); err == nil || !strings.Contains(err.Error(), `"ip" and "note"`) {
		t.Errorf("got %v", err)
	}
}

func TestAFileThatIsReadAgainExpiresWithTheClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		text := "value,valid_until\n192.0.2.1," + time.Now().Add(time.Hour).Format(time.RFC3339)
		before, _ := combine(t, Policy{}, "a", text)
		time.Sleep(time.Hour)
		if after, _ := combine(t, Policy{}, "a", text); summary(before) != "192.0.2.1" || summary(after) != "expired(192.0.2.1)" {
			t.Errorf("got %s, and then %s", summary(before), summary(after))
		}
	})
}

func TestADescriptionSharesNoValueAboveItsOwnMarking(t *testing.T) {
	batch, _ := combine(t, Policy{ShowTLP: tlp.Red},
		"a.csv", "value,note\na.example,redirects to secret.example\nb.example,redirects to a.example",
		"b.csv", "value,tlp,note\nsecret.example,red,behind a.example\nc.example,green,c.example itself")
	var got []string
	for each := range batch.Records() {
		got = append(got, batch.Shared(each))
	}
	if want := []string{"", "redirects to a.example", "behind a.example", "c.example itself"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
