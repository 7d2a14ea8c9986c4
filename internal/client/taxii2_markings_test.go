package client_test

import (
	"fmt"
	"net/http"
	"testing"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

const ownMarking = `{"type":"marking-definition","id":"marking-definition--own"}`

// markedFeed defines a marking among many others.
func markedFeed(t *testing.T, style sandbox.TAXII2Style) *sandbox.Server {
	t.Helper()
	s := startSandbox(t, sandbox.Quirks{TAXII2: style})
	objects := make([]sandbox.TAXII2Object, 300)
	for i := range objects {
		objects[i].Added = firstArrival.AddDate(0, 0, i)
		objects[i].JSON = fmt.Appendf(nil, `{"type":"marking-definition","id":"marking-definition--%d"}`, i)
	}
	objects[150].JSON = []byte(ownMarking)
	s.SetTAXII2Objects(objects...)
	return s
}

func findOwnMarking(t *testing.T, s *sandbox.Server) (string, error) {
	t.Helper()
	ids := []string{"marking-definition--gone", "marking-definition--own"}
	found, err := clientOf(t, s, 0).TAXII2Markings(t.Context(), client.TAXII2Root{"taxii2"}, sandbox.TAXII2Feed, ids)
	return fmt.Sprintf("%s", found), err
}

func TestTAXII2FindsAMarkingAmongHundreds(t *testing.T) {
	t.Parallel()
	for _, style := range []sandbox.TAXII2Style{sandbox.TAXII21, sandbox.TAXII21Reference, sandbox.TAXII20, sandbox.TAXII20Vendor} {
		for _, refusesIDs := range []bool{false, true} {
			s := markedFeed(t, style)
			s.Inject(func(r sandbox.Request) *sandbox.Fault {
				if refusesIDs && r.Query.Has("match[id]") {
					return &sandbox.Fault{Status: http.StatusBadRequest}
				}
				return nil
			})
			if got, err := findOwnMarking(t, s); err != nil || got != "["+ownMarking+"]" {
				t.Errorf("style %v, refusing ids %t: got %s, %v", style, refusesIDs, got, err)
			}
		}
	}
}

func TestTAXII2FailsWhenItsMarkingsCannotBeRead(t *testing.T) {
	t.Parallel()
	for status, fails := range map[int]bool{http.StatusInternalServerError: true, http.StatusBadRequest: false} {
		s := markedFeed(t, sandbox.TAXII21)
		s.Inject(func(r sandbox.Request) *sandbox.Fault {
			if r.Query.Get("match[type]") == "marking-definition" {
				return &sandbox.Fault{Status: status}
			}
			return nil
		})
		if _, err := findOwnMarking(t, s); (err != nil) != fails {
			t.Errorf("a %d gives the error %v", status, err)
		}
	}
}
