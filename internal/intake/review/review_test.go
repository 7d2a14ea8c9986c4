package review_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/intake/review"
)

const hash = "MD5:0123456789abcdef0123456789abcdef"

type row struct {
	value string
	record.Context
}

// fileOf has one row on each line.
func fileOf(t *testing.T, name string, rows ...row) *intake.File {
	t.Helper()
	file := &intake.File{Name: name}
	for _, each := range rows {
		key, err := indicator.InferKey(each.value)
		if err != nil {
			t.Fatal(err)
		}
		each.Source = name
		file.Keys = append(file.Keys, key)
		file.Records = append(file.Records, record.Record{Key: key, Line: 1, Context: &each.Context})
	}
	for i := 1; i < len(rows); i++ {
		file.Records[i].Line = file.Records[i-1].Line + 1
	}
	file.Keys = indicator.Sort(file.Keys)
	return file
}

func changeOf(t *testing.T, files ...*intake.File) review.Change {
	t.Helper()
	batch, err := intake.Policy{}.Combine(files...)
	if err != nil {
		t.Fatal(err)
	}
	return review.Of(batch)
}

func wantText(t *testing.T, change review.Change, want string) {
	t.Helper()
	if got := change.String(); got != want[1:] {
		t.Errorf("got:\n%swant:%s", got, want)
	}
}

func TestNamesComeBeforeHashesUnderTheirHeadings(t *testing.T) {
	change := changeOf(t, fileOf(t, "a.md",
		row{hash, record.Context{Heading: "Samples", Remark: "invoice.exe"}},
		row{"a.example", record.Context{Heading: "Servers", Remark: "second stage"}},
		row{"192.0.2.1", record.Context{Heading: "Servers"}}))
	wantText(t, change, `
New in a.md: 3 keys
  under Servers
    line 2  a.example  second stage
    line 3  192.0.2.1
  under Samples
    line 1  `+hash+`  invoice.exe
`)
}

func TestALimitIsSharedAndCutsHashesFirst(t *testing.T) {
	change := changeOf(t,
		fileOf(t, "a.txt", row{value: hash}, row{value: "192.0.2.1"}, row{value: "192.0.2.2"}, row{value: "192.0.2.3"}),
		fileOf(t, "b.txt", row{value: "b.example"}))
	change.Limit = 3
	wantText(t, change, `
New in a.txt: 4 keys
    line 2  192.0.2.1
    line 3  192.0.2.2
  2 not shown; raise review_limit to see them
New in b.txt: 1 key
    line 1  b.example
`)
}

func TestManyHeadingsAddNoLines(t *testing.T) {
	var rows []row
	for i := range 100 {
		rows = append(rows, row{fmt.Sprint("192.0.2.", i+1), record.Context{Heading: fmt.Sprint("Wave ", i)}})
	}
	text := changeOf(t, fileOf(t, "a.md", rows...)).String()
	if strings.Count(text, "\n") != 101 || !strings.Contains(text, "(under Wave 99)") {
		t.Errorf("want one line for each key, with its heading:\n%s", text)
	}
}

func TestManyHeldValuesShareTheirCause(t *testing.T) {
	var keys []indicator.Key
	for i := range 11 {
		keys = append(keys, indicator.Key{Type: indicator.IP, Value: fmt.Sprint("10.0.0.", i+1)})
	}
	text := changeOf(t, intake.Policy{}.Listed("ips", keys)).String()
	if strings.Count(text, "by the rule") != 1 || !strings.Contains(text, "11 private") {
		t.Errorf("want the cause once, above its values:\n%s", text)
	}
}

func TestListedAndMarkedValuesAreNotShown(t *testing.T) {
	marked := fileOf(t, "red.txt", row{"192.0.2.1", record.Context{Heading: "Secret operation"}})
	marked.TLP = tlp.Red
	open := fileOf(t, "ips", row{value: "192.0.2.1"}, row{value: "192.0.2.9"})
	var keys []indicator.Key
	for _, value := range []string{"192.0.2.2", "192.0.2.3", "10.0.0.1", "192.0.2.4"} {
		keys = append(keys, indicator.Key{Type: indicator.IP, Value: value})
	}
	change := changeOf(t, intake.Policy{}.Listed("ips", keys), open, marked)
	wantText(t, change, `
New in ips: 3 keys
  ips[0] to ips[1], ips[3]
New in ips: 2 keys
    line 2  192.0.2.9
  1 not shown, since marked above show_tlp
Held back in ips: 1 value
    ips[2]  (private, by the rule private: it `+intake.RuleByID("private").Why+`)
`)
	if text := change.String(); review.Shows(text, []*intake.File{marked}) || !review.Shows(text, []*intake.File{open}) {
		t.Error("Shows must find the open file's value, and not the marked one's")
	}
}

func TestAFilesWordsStayText(t *testing.T) {
	words := "a\x1b[2Jb\nNew in x\u202ec\u2028d\u200b\xff https://bob:hunter2@example.net/ " + strings.Repeat("long ", 500)
	hostile := row{"192.0.2.1", record.Context{Heading: "H " + words, Remark: words, Place: "sheet \x1b"}}
	text := changeOf(t, fileOf(t, "a\n\u202eb", hostile)).String()
	isInvisible := func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }
	if strings.ContainsFunc(text, isInvisible) || strings.Count(text, "\n") != 3 || len(text) > 300 || strings.Contains(text, "hunter2") {
		t.Errorf("want three short lines with no secret and nothing invisible: %q", text)
	}
}
