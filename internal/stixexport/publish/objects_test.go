package publish

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/uuid"

	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/testsupport/samples"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// everyKind has each kind of value, marking and property.
func everyKind(now millis) (values []Content) {
	for i, value := range []string{
		"192.0.2.1", "2001:db8::1", "evil.example", "evil.example/a", `http://evil.example/it's\']é?a&b`,
		strings.Repeat("a1", 16), strings.Repeat("b2", 20), strings.Repeat("c3", 32), "CVE-2021-44228",
	} {
		content := plain(value)
		content.TLP = tlp.Level(i) % (tlp.Red + 1)
		if i%2 == 0 {
			content.Description, content.Rated, content.Confidence = "Says \"hi\"\n<b>", true, i*10
		}
		if i%3 == 0 {
			content.ValidUntil = now + millis(i-3)*1000 // past, now and future
		}
		values = append(values, content)
	}
	return values
}

func TestAllThatIsSentMeetsTheSchema(t *testing.T) {
	validators := map[string]func([]byte) error{
		"indicator":          samples.STIXValidator(t, "sdos/indicator.json"),
		"vulnerability":      samples.STIXValidator(t, "sdos/vulnerability.json"),
		"marking-definition": samples.STIXValidator(t, "common/marking-definition.json"),
		"identity":           samples.STIXValidator(t, "common/core.json"),
	}
	m := newTeam(t, sandbox.TAXII2Inbox, sandbox.SharingQuirks{})
	values := everyKind(millis(m.now.UnixMilli()))
	m.publish(wanting(values...))
	for i := range values {
		values[i].Description = "Changed"
	}
	m.publish(wanting(values...))
	m.publish(Wanted{})

	sent, defined := m.PublishedVersions(m.collection), map[string]bool{"": true}
	if want := 3*len(values) + int(tlp.Red) + 1; len(sent) != want {
		t.Errorf("%d objects were stored, want %d", len(sent), want)
	}
	for _, o := range sent {
		if err := validators[o.Type](o.JSON); err != nil {
			t.Errorf("%v\n%s", err, o.JSON)
		}
		if defined[o.ID] = true; !defined[o.CreatedBy] || !defined[strings.Join(o.Markings, "")] {
			t.Errorf("this came before what it refers to: %s", o.JSON)
		}
		if o.Type == "indicator" && validators[o.Type](bytes.ReplaceAll(o.JSON, []byte("valid_from"), []byte("x_from"))) == nil {
			t.Error("the schema takes an indicator with no valid_from, so it checks nothing")
		}
	}
}

func TestALostLedgerIsReadBackFromTheCollection(t *testing.T) {
	m := newTeam(t, sandbox.TAXII2Shared, sandbox.SharingQuirks{})
	m.SetQuirks(sandbox.Quirks{TAXII2PageSize: 2})
	wanted := wanting(everyKind(millis(m.now.UnixMilli()))...)
	m.publish(wanted)
	m.ledger = NewLedger().String()
	if m.publish(wanted); len(m.posts()) > 0 {
		t.Errorf("sent again: %s", m.posts()[0].Body)
	}
}

// pinnedLedger has format 1, and must open in every later release.
const pinnedLedger = "1:H4sIAAAAAAAA/1SPwU7zMBCE732KX3P4udhNbKdO4gsv0BMC7o6zKYY0jmynKqr67ihUFbC3ndHufHOB7ftIKcHgLec5maLI9uz9ls72OI+0DfFwU" +
	"2ThwjiSyz5MqfBTprEAQyLqYWC1orbVgjthG17tesE7PbS8qStZDWrQulFgGG2mlGFEXUuldVWWQqrr5oLnz5lg8PK0B8OrHRf6RUQnP96BCp8f0qP9" +
	"34FhDd6Hg5/+zfZAYIgwOS7E4GCakmFZk9qm1kKX6zBkGMXg10s9CCftTvKyq4nvnOh5a6uKq152DdWDtqIEg4tk89rxh/n70zH0fvB/DSEVQ6RT+Fj" +
	"1G8oyzTGcaLrvkd7J5bt/3XwFAAD//xlBKyKDAQAA"

func TestAPinnedLedgerSendsTheSameBytes(t *testing.T) {
	l, err := ParseLedger(pinnedLedger)
	must(t, err)
	v := l.versions[uuid.MustParse("6f1c2a52-0b7e-5c1d-9a44-3d2b8e7f6a10")]
	if l.Len() != 1 || v == nil || !v.Unproven || !v.Rejected || l.head.Latest != v.Modified || l.head.Address == "" {
		t.Fatalf("the ledger opens as %+v", l)
	}
	const want = `{"type":"indicator","spec_version":"2.1","id":"indicator--6f1c2a52-0b7e-5c1d-9a44-3d2b8e7f6a10","created_by_ref":"i` +
		`dentity--6b76b3b2-ca82-5ee5-9a1c-fa6ea4fb1951","created":"2026-03-01T12:00:00.000Z","modified":"2026-03-01T12:00:00` +
		`.123Z","revoked":true,"name":"https://evil.example/it's?a&b","description":"Login page","pattern":"[url:value = 'ht` +
		`tps://evil.example/it\\'s?a&b']","pattern_type":"stix","valid_from":"2026-03-01T12:00:00.000Z","valid_until":"2027-` +
		`01-01T00:00:00.000Z","confidence":80,"object_marking_refs":["marking-definition--34098fce-860f-48ae-8e50-ebd3cc5e41` +
		`da"]}`
	if got := v.object(Producer("Example CERT").identityID()).text(); string(got) != want || !json.Valid(got) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestADamagedLedgerIsRefused(t *testing.T) {
	for _, text := range []string{"", "2" + pinnedLedger[1:], "1:", "1:AAAA", pinnedLedger[:len(pinnedLedger)-8], pinnedLedger[:100]} {
		if _, err := ParseLedger(text); err == nil {
			t.Errorf("%q opens", text)
		}
	}
}
