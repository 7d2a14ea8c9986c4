package publish

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func TestAValueIsVersionedRevokedAndReturnsUnderANewID(t *testing.T) {
	for _, collection := range bothKinds {
		m, value := newTeam(t, collection, sandbox.SharingQuirks{}), plain("evil.example")
		m.publish(wanting(value))
		if m.publish(wanting(value)); len(m.posts()) > 0 {
			t.Error("no change sent something")
		}
		m.now = m.now.Add(-time.Hour) // Another machine's clock.
		value.TLP = tlp.Amber
		m.publish(wanting(value))
		m.publish(Wanted{})
		m.publish(wanting(value))

		got := slices.DeleteFunc(m.PublishedVersions(collection), func(o sandbox.PublishedObject) bool { return o.Type != "indicator" })
		if len(got) != 4 || got[0].Created != got[0].Modified || got[1].ID != got[0].ID || len(got[1].Markings) != 1 ||
			got[2].ID != got[0].ID || !got[2].Revoked || len(got[2].Markings) != 1 || got[3].ID == got[0].ID || got[3].Revoked {
			t.Errorf("%s holds %+v", collection, got)
		}
	}
}

func TestProducersLeaveEachOtherAlone(t *testing.T) {
	m := newTeam(t, sandbox.TAXII2Shared, sandbox.SharingQuirks{})
	m.publish(wanting(plain("evil.example")))
	m.Publish(m.collection, json.RawMessage(`{"type": "indicator", "id": "indicator--x", "name": "odd", "revoked": true,
		"created": "2026-01-01T00:00:00.000Z", "modified": "2026-01-01T00:00:00.000Z", "external_references": 7}`))
	m.producer, m.ledger = "Another CERT", NewLedger().String()
	for wanted, live := range map[*Wanted]int{{}: 1, new(wanting(plain("evil.example"))): 2} {
		_, err := m.run(*wanted)
		if must(t, err); len(m.LiveValues(m.collection)) != live {
			t.Errorf("live are %q, want %d", m.LiveValues(m.collection), live)
		}
	}
}

func TestBatchesStayWithinTheServersLimit(t *testing.T) {
	values := addresses(2100)
	for i := range values {
		values[i].TLP = tlp.Level(i) % (tlp.Red + 1)
	}
	for _, test := range []struct {
		quirks     sandbox.SharingQuirks
		most, size int
	}{
		{sandbox.SharingQuirks{}, 3, maxBatchBytes},
		{sandbox.SharingQuirks{MaxContentLength: 20_000}, 60, 20_000},
		{sandbox.SharingQuirks{HiddenLength: 100_000}, 40, maxBatchBytes},
	} {
		m := newTeam(t, sandbox.TAXII2Inbox, test.quirks)
		m.publish(wanting(values...))
		if posts := m.posts(); len(posts) > test.most || slices.ContainsFunc(posts, func(r sandbox.Request) bool {
			return len(r.Body) >= test.size
		}) {
			t.Errorf("%+v: %d requests, or one that is too large", test.quirks, len(posts))
		}
		if m.publish(wanting(append(slices.Clone(values[1:]), plain("evil.example"))...)); len(m.posts()) != 1 {
			t.Errorf("a change of one value took %d requests", len(m.posts()))
		}
	}
}

func TestAPendingStatusIsFollowed(t *testing.T) {
	t.Parallel()
	m := newTeam(t, sandbox.TAXII2Inbox, sandbox.SharingQuirks{PendingPolls: 2})
	m.publish(wanting(addresses(2)...))

	m.timeout = time.Second
	for phrase, quirks := range map[string]sandbox.SharingQuirks{
		"still pending": {PendingPolls: 1000}, "gave 404": {PendingPolls: 1, StatusLost: true},
	} {
		m.behave(quirks)
		if _, err := m.run(wanting(addresses(3)...)); err == nil || !strings.Contains(err.Error(), phrase) || len(m.posts()) != 1 {
			t.Errorf("got %v after %d writes, want %q after one", err, len(m.posts()), phrase)
		}
	}
	m.behave(sandbox.SharingQuirks{})
	m.publish(wanting(addresses(3)...))
}

func TestOnlyACompleteStatusThatCountsEverythingIsProof(t *testing.T) {
	for _, body := range []string{
		" ", "{}", "OK", "<html>", `{"status": "complete"}`, `{"status": "pending"}`, `{"status": "pending", "id": ".."}`,
		`{"status": "failed", "total_count": 3, "success_count": 3}`,
		`{"status": "complete", "total_count": 1, "success_count": 1}`,
		`{"status": "complete", "total_count": 3, "success_count": 2}`,
		`{"status": "complete", "total_count": 3, "success_count": 3, "pending_count": 1}`,
		`{"status": "complete", "total_count": 3, "success_count": 3, "failure_count": 1}`,
		`{"status": "complete", "total_count": 3, "success_count": 3, "failures": [{"id": "indicator--x"}]}`,
	} {
		m := newTeam(t, sandbox.TAXII2Inbox, sandbox.SharingQuirks{})
		m.spoilPosts(1, &sandbox.Fault{Status: http.StatusAccepted, Body: body})
		if _, err := m.run(wanting(addresses(2)...)); err == nil {
			t.Errorf("%s counts as stored", body)
		}
		m.Inject(nil)
		m.publish(wanting(addresses(2)...))
	}
}

func TestARejectedValueIsNamedAndHoldsUpNoOther(t *testing.T) {
	for _, rejection := range []sandbox.Rejection{sandbox.RejectsInStatus, sandbox.RejectsBatch, sandbox.RejectsMidway} {
		values := addresses(40)
		bad := values[17].Value
		m := newTeam(t, sandbox.TAXII2Inbox, sandbox.SharingQuirks{Rejects: bad, Rejection: rejection})
		_, err := m.run(wanting(values...))
		if rejected, ok := errors.AsType[*RejectedError](err); !ok || !slices.Equal(rejected.Values, []string{bad}) {
			t.Errorf("got %v, want %s rejected", err, bad)
		}
		if live := m.LiveValues(m.collection); len(live) != 39 {
			t.Errorf("%d are live, want 39", len(live))
		}
		m.publish(wanting(slices.Delete(values, 17, 18)...)) // Its revocation is rejected too.

		m.behave(sandbox.SharingQuirks{Rejects: values[0].Value, Rejection: rejection})
		for range 2 {
			if _, err := m.run(wanting(values[1:39]...)); err == nil {
				t.Error("a stored value was forgotten, though its revocation was rejected")
			}
		}
	}
}

func TestAServerThatRejectsEverythingIsSoonLeftAlone(t *testing.T) {
	m := newTeam(t, sandbox.TAXII2Inbox, sandbox.SharingQuirks{})
	m.spoilPosts(1, &sandbox.Fault{Status: http.StatusBadRequest})
	if _, err := m.run(wanting(addresses(3000)...)); err == nil || len(m.posts()) > 25 {
		t.Errorf("got %v after %d writes", err, len(m.posts()))
	}
}

func TestErrorsNeverQuoteAHiddenValue(t *testing.T) {
	secret := plain("secret.example")
	secret.TLP = tlp.Red
	for _, method := range []string{http.MethodPost, http.MethodGet} {
		for _, fault := range []sandbox.Fault{
			{Status: http.StatusBadRequest, Body: `{"title": "bad secret.example"}`},
			{Status: http.StatusInternalServerError, Body: `{"description": "bad secret.example"}`},
			{Body: `{"status": "complete", "failure_count": 1, "failures": [{"message": "secret.example"}]}`},
			{Body: `{"status": "secret.example"}`}, {Body: `{"error": "secret.example"}`},
			{Body: `{"more": "secret.example", "success_count": "secret.example"}`},
		} {
			m := newTeam(t, sandbox.TAXII2Shared, sandbox.SharingQuirks{})
			m.Inject(func(r sandbox.Request) *sandbox.Fault {
				if r.Method == method && strings.HasSuffix(r.Path, "/objects/") {
					return &fault
				}
				return nil
			})
			if _, err := m.run(wanting(secret, plain("open.example"))); err == nil || strings.Contains(err.Error(), "secret") {
				t.Errorf("%s answered with %s: got %v", method, fault.Body, err)
			}
		}
	}
}

func TestAMissingObjectIsSentAgainAsItWas(t *testing.T) {
	m, wanted := newTeam(t, sandbox.TAXII2Shared, sandbox.SharingQuirks{}), wanting(addresses(3)...)
	m.publish(wanted)
	lost := m.Published(m.collection)[1]
	m.LoseObjects(m.collection, lost.Name)
	m.now = m.now.Add(time.Hour)
	if change := m.publish(wanted); change.Len() != 1 || !bytes.Equal(m.Published(m.collection)[2].JSON, lost.JSON) {
		t.Errorf("sent %d objects: %s", change.Len(), m.posts()[0].Body)
	}
}

func TestWhatOthersDidToAnObjectIsMended(t *testing.T) {
	edited := func(o sandbox.PublishedObject, property string) json.RawMessage {
		later := `"modified":"2027-01-01T00:00:00.000Z",` + property
		return bytes.Replace(o.JSON, fmt.Appendf(nil, `"modified":%q`, o.Modified), []byte(later), 1)
	}
	m, wanted := newTeam(t, sandbox.TAXII2Shared, sandbox.SharingQuirks{}), wanting(addresses(2)...)
	m.publish(wanted)
	before := m.Published(m.collection)
	m.Publish(m.collection, edited(before[0], `"revoked":true`), edited(before[1], `"description":"theirs"`))
	if change := m.publish(wanted); len(change.New) != 1 || len(change.Updated) != 1 || change.Len() != 2 {
		t.Errorf("got %+v, want a new id for the revoked one, and a new version of the other", change)
	}
}

func TestARevocationThatTheServerLostIsSentAgain(t *testing.T) {
	m, wanted := newTeam(t, sandbox.TAXII2Shared, sandbox.SharingQuirks{}), wanting(plain("evil.example"))
	m.publish(wanted)
	first := m.Published(m.collection)[0]
	m.publish(Wanted{})
	m.LoseObjects(m.collection, first.Name)
	m.Publish(m.collection, first.JSON)
	if change := m.publish(wanted); len(change.Revoked) != 1 || len(change.New) != 1 || len(m.posts()) != 2 {
		t.Errorf("got %+v in %d writes, want the revocation, and then a new id", change, len(m.posts()))
	}
}

func TestTheClockAloneChangesNothing(t *testing.T) {
	m, value := newTeam(t, sandbox.TAXII2Shared, sandbox.SharingQuirks{}), plain("evil.example")
	value.ValidUntil = millis(m.now.Add(time.Hour).UnixMilli())
	digest := m.publish(wanting(value)).Digest()

	m.now = m.now.Add(2 * time.Hour)
	expired := Wanted{expired: map[indicator.Key]bool{value.Key: true}}
	if change := m.publish(expired); change.Len() > 0 || change.Digest() != digest {
		t.Errorf("expiry gives %+v", change)
	}
	value.ValidUntil += millis(24 * time.Hour.Milliseconds())
	if change := m.publish(wanting(value)); len(change.Updated) != 1 {
		t.Errorf("a later end gives %+v, want a new version", change)
	}
	if change := m.publish(expired); len(change.Revoked) != 1 {
		t.Errorf("an end that was moved into the past gives %+v, want a revocation", change)
	}
}

func TestAnotherServerIsSentEverything(t *testing.T) {
	m, wanted := newTeam(t, sandbox.TAXII2Inbox, sandbox.SharingQuirks{}), wanting(addresses(2)...)
	m.publish(wanted)
	m.Server = newTeam(t, m.collection, sandbox.SharingQuirks{}).Server
	m.publish(wanted)
}

func TestOnlyObjectsInForceCountAsShrinking(t *testing.T) {
	m, values := newTeam(t, sandbox.TAXII2Inbox, sandbox.SharingQuirks{}), addresses(4)
	values[0].ValidUntil = millis(m.now.Add(time.Hour).UnixMilli())
	m.publish(wanting(values...))
	m.behave(sandbox.SharingQuirks{FailsAfterStoring: true})
	_, _ = m.run(wanting(values[:3]...))

	l, err := ParseLedger(m.ledger)
	must(t, err)
	if revoked, of := l.Shrink(l.Compare(wanting(values[1]), m.now), m.now.Add(2*time.Hour)); revoked != 1 || of != 2 {
		t.Errorf("%d of %d are revoked, want 1 of 2", revoked, of)
	}
}

func TestACVEIsNotSentAgainForAnExpiryThatSTIXCannotHold(t *testing.T) {
	m := newTeam(t, sandbox.TAXII2Shared, sandbox.SharingQuirks{})
	ending := func(day string) Wanted {
		policy := intake.Policy{ValidAt: m.now}
		file, err := policy.Read(intake.Source{Name: "a.csv", Data: []byte("indicator,valid_until\nCVE-2021-44228," + day + "\n")})
		must(t, err)
		batch, err := policy.Combine(file)
		must(t, err)
		return Want(batch)
	}
	m.publish(ending("2099-01-01"))
	for _, day := range []string{"2099-01-01", "2020-01-01"} {
		m.ledger = NewLedger().String()
		if change := m.publish(ending(day)); change.Len() > 0 {
			t.Errorf("an end of %s gives %+v", day, change)
		}
	}
}
