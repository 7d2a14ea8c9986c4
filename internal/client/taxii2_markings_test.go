package client_test

import (
	"net/http"
	"testing"
	"time"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

const ownMarking = `{"type":"marking-definition","id":"marking-definition--own"}`

// markedFeed defines two markings, and later sends an indicator with these properties.
func markedFeed(t *testing.T, style sandbox.TAXII2Style, properties string) *sandbox.Server {
	t.Helper()
	s := startSandbox(t, sandbox.Quirks{TAXII2: style})
	s.SetTAXII2Objects(
		sandbox.TAXII2Object{Added: firstArrival, JSON: []byte(`{"type":"marking-definition","id":"marking-definition--unused"}`)},
		sandbox.TAXII2Object{Added: firstArrival, JSON: []byte(ownMarking)},
		sandbox.TAXII2Object{Added: firstArrival.Add(time.Hour), JSON: []byte(`{"type":"indicator",` + properties + `}`)},
	)
	return s
}

func TestTAXII2FindsAMarkingThatTheQueryLeavesOut(t *testing.T) {
	t.Parallel()
	later, typed := feedQuery(1), feedQuery(1)
	later.AddedAfter, typed.Types = client.ArrivalAt(firstArrival), []string{"indicator"}
	for style, properties := range map[sandbox.TAXII2Style]string{
		sandbox.TAXII21Reference: `"object_marking_refs":["marking-definition--own","marking-definition--gone"]`,
		sandbox.TAXII20Vendor:    `"granular_markings":[{"marking_ref":"marking-definition--own"}]`,
	} {
		for _, query := range []client.TAXII2Query{later, typed} {
			got := readFeed(t, markedFeed(t, style, properties), query)
			if got.Count != 1 || got.Truncated || len(got.Objects) != 2 || string(got.Objects[1]) != ownMarking {
				t.Errorf("with %s: %d of %s, truncated %t", properties, got.Count, got.Objects, got.Truncated)
			}
		}
	}

	s := markedFeed(t, sandbox.TAXII21, `"object_marking_refs":["`+sandbox.GreenMarking+`"]`)
	if readFeed(t, s, later); len(s.Requests()) != 1 {
		t.Errorf("a standard marking took %d requests", len(s.Requests()))
	}
}

func TestTAXII2FailsWhenItsMarkingsCannotBeRead(t *testing.T) {
	t.Parallel()
	query := feedQuery(1)
	query.Types = []string{"indicator"}
	for status, fails := range map[int]bool{http.StatusInternalServerError: true, http.StatusBadRequest: false} {
		s := markedFeed(t, sandbox.TAXII21, `"object_marking_refs":["marking-definition--own"]`)
		s.Inject(func(r sandbox.Request) *sandbox.Fault {
			if r.Query.Get("match[type]") == "marking-definition" {
				return &sandbox.Fault{Status: status}
			}
			return nil
		})
		if _, err := clientOf(t, s, 0).TAXII2Objects(t.Context(), query); (err != nil) != fails {
			t.Errorf("a %d gives the error %v", status, err)
		}
	}
}
