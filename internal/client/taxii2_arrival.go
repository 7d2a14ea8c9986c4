package client

import (
	"strings"
	"time"

	"terraform-provider-threatintel/internal/client/wire"
)

// Arrival is when a TAXII server took an object in. It keeps the server's spelling, so that no digit is lost.
type Arrival struct {
	wire.Optional[string]
	instant time.Time
}

// ArrivalAt spells an instant as TAXII requires: in UTC, to the microsecond.
func ArrivalAt(instant time.Time) Arrival {
	instant = instant.UTC().Truncate(time.Microsecond)
	return Arrival{wire.Some(instant.Format("2006-01-02T15:04:05.000000Z")), instant}
}

// inQuery has exactly six decimals, as the standard demands. To drop further ones can only bring an object again.
func (a Arrival) inQuery() string { return ArrivalAt(a.instant).Value }

func (a Arrival) justBefore() Arrival { return ArrivalAt(a.instant.Add(-time.Microsecond)) }

// ParseArrival reads RFC 3339. Any other text gives an Arrival that is not valid.
func ParseArrival(text string) Arrival {
	instant, err := time.Parse(time.RFC3339, text)
	switch {
	case err != nil:
		return Arrival{}
	case !strings.HasSuffix(text, "Z"):
		return ArrivalAt(instant)
	}
	return Arrival{wire.Some(text), instant}
}

func (a Arrival) after(other Arrival) bool { return a.instant.After(other.instant) }
