package sandbox

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Rejection says how a server answers a batch that holds an object which it does not take.
type Rejection int

const (
	// RejectsInStatus stores the others, and counts a failure in a complete status, without saying which.
	RejectsInStatus Rejection = iota
	// RejectsBatch stores nothing, and answers 400 with the whole object in the error.
	RejectsBatch
	// RejectsMidway stores the objects before it, and answers 422.
	RejectsMidway
)

// SharingQuirks say how the collections under SharingRoot take writes.
type SharingQuirks struct {
	// MaxContentLength is what the root advertises; 0 means 100 MiB. A body of that size or more gets a 413.
	MaxContentLength int
	// HiddenLength is a lower limit that the root does not advertise; 0 means none.
	HiddenLength int
	// PendingPolls answers a write with 200 and a pending status, and stores its objects only at this poll.
	// The final counts are those of the server's own job, and higher than the batch's.
	PendingPolls int
	// StatusLost answers 404 to every poll, and stores the objects all the same.
	StatusLost bool
	// Rejects is the name of an object that the server does not take.
	Rejects   string
	Rejection Rejection
	// FailsAfterStoring answers 500 to every write that it has stored.
	FailsAfterStoring bool
}

func (q SharingQuirks) advertisedLength() int { return cmp.Or(q.MaxContentLength, 100<<20) }

// sharingJob is one write. Its exported fields are a TAXII status.
type sharingJob struct {
	ID        string `json:"id"`
	Status    string `json:"status"`
	Total     int    `json:"total_count"`
	Successes int    `json:"success_count"`
	Failures  int    `json:"failure_count"`
	Pending   int    `json:"pending_count"`

	collection *sharedCollection
	objects    []*PublishedObject
	pollsLeft  int
}

func (j *sharingJob) finish() {
	arrival := time.Now() // The whole batch has one, so that a reader cannot page through it by date.
	for _, object := range j.objects {
		j.collection.store(object, arrival)
	}
	j.Status, j.Successes, j.Pending, j.objects = "complete", j.Total-j.Failures, 0, nil
}

func (s *Server) addObjects(c call, collection *sharedCollection) response {
	var envelope struct {
		Type    string
		Objects []json.RawMessage
	}
	q := c.quirks.Sharing
	switch {
	case !collection.canWrite:
		return taxii2Failure(http.StatusForbidden, "The collection cannot be written.")
	case c.Header.Get("Content-Type") != taxii21Type:
		return taxii2Failure(http.StatusUnsupportedMediaType, "The media type is not taken.")
	case len(c.Body) >= cmp.Or(q.HiddenLength, q.advertisedLength()):
		return taxii2Failure(http.StatusRequestEntityTooLarge, "The body is too large.")
	case c.Header.Get("Content-Length") == "", json.Unmarshal(c.Body, &envelope) != nil, envelope.Type != "", len(envelope.Objects) == 0:
		return taxii2Failure(http.StatusBadRequest, "Send an envelope with objects, and its length.")
	}

	job := &sharingJob{
		ID: strconv.Itoa(len(s.sharing.jobs)), Status: "pending", Total: len(envelope.Objects), Pending: len(envelope.Objects),
		collection: collection, pollsLeft: q.PendingPolls,
	}
	for _, text := range envelope.Objects {
		object, problem := readPublished(text)
		rejected := q.Rejects != "" && object.Name == q.Rejects
		switch {
		case problem != "", rejected && q.Rejection == RejectsBatch:
			return taxii2Failure(http.StatusBadRequest, "Invalid object: "+object.Name+" "+problem+" "+string(text))
		case rejected && q.Rejection == RejectsMidway:
			job.finish()
			return taxii2Failure(http.StatusUnprocessableEntity, "An object could not be processed.")
		case rejected:
			job.Failures++
		default:
			job.objects = append(job.objects, object)
		}
	}
	if s.sharing.jobs = append(s.sharing.jobs, job); job.pollsLeft > 0 {
		return ok(job)
	}
	if job.finish(); q.FailsAfterStoring {
		return taxii2Failure(http.StatusInternalServerError, "No job for "+string(envelope.Objects[len(envelope.Objects)-1]))
	}
	return jsonResponse(http.StatusAccepted, job)
}

func (s *Server) getJob(c call) response {
	unknown := taxii2Failure(http.StatusNotFound, "No such status.")
	index, err := strconv.Atoi(c.args[0])
	if err != nil || index < 0 || index >= len(s.sharing.jobs) {
		return unknown
	}
	job := s.sharing.jobs[index]
	if job.pollsLeft--; job.Status == "pending" && (job.pollsLeft == 0 || c.quirks.Sharing.StatusLost) {
		job.Total += 2
		job.finish()
	}
	if c.quirks.Sharing.StatusLost {
		return unknown
	}
	return ok(job)
}

// millisecondTime is the one spelling of created and modified that breaks no known server.
var millisecondTime = regexp.MustCompile(`^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$`)

func readPublished(text json.RawMessage) (object *PublishedObject, problem string) {
	object = &PublishedObject{JSON: text}
	switch {
	case json.Unmarshal(text, object) != nil || !strings.HasPrefix(object.ID, object.Type+"--"):
		problem = "the id does not fit the type"
	case object.Type == "marking-definition":
	case !millisecondTime.MatchString(object.Created) || !millisecondTime.MatchString(object.Modified) || object.Modified < object.Created:
		problem = "created and modified must be in order, with three decimals"
	case object.ValidUntil != "" && object.ValidUntil <= object.ValidFrom:
		problem = "valid_until must be later than valid_from"
	}
	return object, problem
}
