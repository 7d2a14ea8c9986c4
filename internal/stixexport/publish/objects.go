package publish

import (
	"errors"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/stixexport"
)

// Stored versions are sent again byte for byte, so what this file writes for one must never change.

const (
	indicatorType, vulnerabilityType = "indicator", "vulnerability"
	// identityCreated is fixed, so that every configuration with one producer sends one identity.
	identityCreated = "2020-01-01T00:00:00.000Z"
)

var producers = uuid.NewSHA1(uuid.NameSpaceURL, []byte("terraform-provider-threatintel/producers"))

// Producer is the name of the publishing organisation.
type Producer string

// ParseProducer accepts any name that is not blank.
func ParseProducer(text string) (Producer, error) {
	if text = strings.TrimSpace(text); text == "" {
		return "", errors.New("give the name of the organisation that publishes")
	}
	return Producer(text), nil
}

func (p Producer) identityID() string {
	return "identity--" + uuid.NewSHA1(producers, []byte(p)).String()
}

func (p Producer) identity() []byte {
	return object{
		Type: "identity", ID: p.identityID(), Created: identityCreated, Modified: identityCreated,
		Name: string(p), IdentityClass: "organization",
	}.text()
}

// object is an indicator, a vulnerability or an identity in STIX 2.1.
type object struct {
	Type          string      `json:"type"`
	SpecVersion   string      `json:"spec_version"`
	ID            string      `json:"id"`
	CreatedBy     string      `json:"created_by_ref,omitempty"`
	Created       string      `json:"created"`
	Modified      string      `json:"modified"`
	Revoked       bool        `json:"revoked,omitzero"`
	Name          string      `json:"name"`
	Description   string      `json:"description,omitempty"`
	IdentityClass string      `json:"identity_class,omitempty"`
	Pattern       string      `json:"pattern,omitempty"`
	PatternType   string      `json:"pattern_type,omitempty"`
	ValidFrom     string      `json:"valid_from,omitempty"`
	ValidUntil    string      `json:"valid_until,omitempty"`
	Confidence    *int        `json:"confidence,omitzero"`
	References    []reference `json:"external_references,omitempty"`
	Markings      []string    `json:"object_marking_refs,omitempty"`
}

type reference struct {
	Source string `json:"source_name"`
	ID     string `json:"external_id"`
}

func (o object) text() []byte {
	o.SpecVersion = "2.1"
	text, _ := json.Marshal(o, jsontext.AllowInvalidUTF8(true)) // Nothing else in these fields can fail.
	return text
}

// millis is a time in milliseconds since 1970, which is as exact as servers are.
type millis int64

func (m millis) String() string {
	return time.UnixMilli(int64(m)).UTC().Format("2006-01-02T15:04:05.000Z")
}

func parseMillis(text string) (millis, error) {
	instant, err := time.Parse(time.RFC3339, text)
	return millis(instant.UnixMilli()), err
}

// object spells a version. createdBy is the id of the producer's identity.
func (v *version) object(createdBy string) object {
	o := object{
		Type: vulnerabilityType, CreatedBy: createdBy, Created: v.Created.String(), Modified: v.Modified.String(), Revoked: v.Revoked,
		Name: v.Value, Description: v.Description,
	}
	if v.Type == indicator.Vulnerability {
		o.References = []reference{{"cve", v.Value}}
	} else {
		o.Type, o.Pattern, o.PatternType, o.ValidFrom = indicatorType, stixexport.Pattern(v.Key), "stix", o.Created
	}
	if v.ValidUntil != 0 && o.Type == indicatorType { // It must be later than valid_from, also if it has passed.
		o.ValidFrom, o.ValidUntil = min(v.Created, v.ValidUntil-1).String(), v.ValidUntil.String()
	}
	if v.Rated {
		o.Confidence = &v.Confidence
	}
	if v.TLP != tlp.Unmarked {
		id, _ := stixexport.Marking(v.TLP)
		o.Markings = []string{id}
	}
	o.ID = o.Type + "--" + v.ID.String()
	return o
}

// version reads back an object that a server gave.
func (o object) version() (*version, error) {
	v := &version{Content: Content{Description: o.Description}, Revoked: o.Revoked}
	var idErr, createdErr, modifiedErr, expiryErr error
	v.ID, idErr = uuid.Parse(strings.TrimPrefix(o.ID, o.Type+"--"))
	v.Created, createdErr = parseMillis(o.Created)
	v.Modified, modifiedErr = parseMillis(o.Modified)
	if o.ValidUntil != "" {
		v.ValidUntil, expiryErr = parseMillis(o.ValidUntil)
	}
	if o.Confidence != nil {
		v.Rated, v.Confidence = true, *o.Confidence
	}
	v.Key, v.TLP = o.key(), o.marking()
	return v, errors.Join(idErr, createdErr, modifiedErr, expiryErr)
}

// key is the one that would give this name and pattern, or the zero Key if none would.
func (o object) key() indicator.Key {
	for _, t := range indicator.Types {
		key, err := indicator.ParseKey(t, o.Name)
		isCVE := t == indicator.Vulnerability
		if err == nil && isCVE == (o.Type == vulnerabilityType) && (isCVE || stixexport.Pattern(key) == o.Pattern) {
			return key
		}
	}
	return indicator.Key{}
}

// marking counts one that is not TLP's as RED.
func (o object) marking() (highest tlp.Level) {
	for _, ref := range o.Markings {
		level := tlp.White
		for ; level < tlp.Red; level++ {
			if id, _ := stixexport.Marking(level); id == ref {
				break
			}
		}
		highest = max(highest, level)
	}
	return highest
}
