package sandbox

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"time"
)

// The API root that takes writes, and its collections, which start empty.
const (
	SharingRoot = "/sharing"
	// TAXII2Shared can be read and written.
	TAXII2Shared = "team-indicators"
	// TAXII2Inbox can only be written.
	TAXII2Inbox = "partner-inbox"
	// TAXII2Archive can only be read.
	TAXII2Archive = "archive"
)

// PublishedObject is one version of a STIX object that was sent to a collection under SharingRoot.
type PublishedObject struct {
	Type, ID, Created, Modified string
	Name, Description, Pattern  string
	Confidence                  *int
	Revoked                     bool
	CreatedBy                   string   `json:"created_by_ref"`
	ValidFrom                   string   `json:"valid_from"`
	ValidUntil                  string   `json:"valid_until"`
	Markings                    []string `json:"object_marking_refs"`

	JSON json.RawMessage `json:"-"`

	added time.Time
}

func (o *PublishedObject) holdsValue() bool {
	return o.Type == "indicator" || o.Type == "vulnerability"
}

// sharedCollection keeps what it is sent as real servers do: it enforces no rule of STIX, and only notes a breach.
type sharedCollection struct {
	canRead, canWrite bool

	objects  []*PublishedObject            // every version, in order of arrival
	versions map[string][]*PublishedObject // by id, the latest last
	liveIDs  map[string]string             // by name
	breaches []string
}

type sharingStore struct {
	collections map[string]*sharedCollection
	jobs        []*sharingJob
}

func (s *Server) seedSharing() {
	s.sharing.collections = map[string]*sharedCollection{}
	for _, id := range []string{TAXII2Shared, TAXII2Inbox, TAXII2Archive} {
		s.sharing.collections[id] = &sharedCollection{
			canRead: id != TAXII2Inbox, canWrite: id != TAXII2Archive,
			versions: map[string][]*PublishedObject{}, liveIDs: map[string]string{},
		}
	}
}

func (c *sharedCollection) isLatest(o *PublishedObject) bool {
	versions := c.versions[o.ID]
	return versions[len(versions)-1] == o
}

// store throws away an object whose id and modified it knows, whatever its content.
func (c *sharedCollection) store(o *PublishedObject, arrival time.Time) {
	versions := c.versions[o.ID]
	at := 0
	for ; at < len(versions) && versions[at].Modified <= o.Modified; at++ {
		if versions[at].Modified == o.Modified {
			c.breachIf(!bytes.Equal(versions[at].JSON, o.JSON), o, "differs from an object with the same id and modified")
			return
		}
		c.breachIf(versions[at].Revoked, o, "follows a revocation")
	}
	c.breachIf(at < len(versions), o, "arrived after a later version")
	c.breachIf(len(versions) > 0 && versions[0].Created != o.Created, o, "changes created")
	if other := c.liveIDs[o.Name]; o.holdsValue() && !o.Revoked {
		c.breachIf(other != "" && other != o.ID && c.versions[other][0].CreatedBy == o.CreatedBy, o, "doubles "+other)
		c.liveIDs[o.Name] = o.ID
	} else if other == o.ID {
		delete(c.liveIDs, o.Name)
	}
	o.added = arrival
	c.objects, c.versions[o.ID] = append(c.objects, o), slices.Insert(versions, at, o)
}

func (c *sharedCollection) breachIf(broken bool, o *PublishedObject, what string) {
	if broken {
		c.breaches = append(c.breaches, fmt.Sprintf("%s (%s) of %s %s", o.ID, o.Name, o.Modified, what))
	}
}

// Published returns the latest version of each indicator and vulnerability in a collection, revoked or not, in order of arrival.
func (s *Server) Published(collection string) []PublishedObject {
	defer s.lock()()
	c := s.sharing.collections[collection]
	return copies(filtered(c.objects, func(o *PublishedObject) bool { return o.holdsValue() && c.isLatest(o) }))
}

// PublishedVersions returns every version of every object in a collection, in order of arrival.
func (s *Server) PublishedVersions(collection string) []PublishedObject {
	defer s.lock()()
	return copies(s.sharing.collections[collection].objects)
}

// LiveValues returns the sorted names of a collection's indicators and vulnerabilities that are not revoked, with repeats.
func (s *Server) LiveValues(collection string) []string {
	live := filtered(s.Published(collection), func(o PublishedObject) bool { return !o.Revoked })
	return slices.Sorted(slices.Values(mapped(live, func(o PublishedObject) string { return o.Name })))
}

// Breaches returns what a collection was sent that STIX forbids, and each value that one producer had live under two ids.
func (s *Server) Breaches(collection string) []string {
	defer s.lock()()
	return slices.Clone(s.sharing.collections[collection].breaches)
}

// Publish adds objects as another client would.
func (s *Server) Publish(collection string, objects ...json.RawMessage) {
	defer s.lock()()
	for _, text := range objects {
		object, problem := readPublished(text)
		if problem != "" {
			panic(problem)
		}
		s.sharing.collections[collection].store(object, time.Now())
	}
}

// LoseObjects drops every version of the objects with this name, as a server may at any time.
func (s *Server) LoseObjects(collection, name string) {
	defer s.lock()()
	c := s.sharing.collections[collection]
	delete(c.liveIDs, name)
	c.objects = slices.DeleteFunc(c.objects, func(o *PublishedObject) bool {
		if o.Name == name {
			delete(c.versions, o.ID)
		}
		return o.Name == name
	})
}

func copies(objects []*PublishedObject) []PublishedObject {
	return mapped(objects, func(o *PublishedObject) PublishedObject { return *o })
}
