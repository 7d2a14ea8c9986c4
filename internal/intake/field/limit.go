package field

import (
	"fmt"

	"terraform-provider-threatintel/internal/intake/record"
)

// The most values in one STIX, MISP or OpenIOC file. A few bytes can name one, and each costs hundreds to hold.
const (
	MaxValues = 1_000_000
	// MaxRefused of them may be no key. Such a value costs more, since it is kept with its reason.
	MaxRefused = 250_000
)

// ErrTooMany refuses a file past those limits.
var ErrTooMany = fmt.Errorf("it has more than the limit of %d values, or of %d that can be no key; split it into several files",
	MaxValues, MaxRefused)

// Counter counts a file's values towards the limits.
type Counter struct{ values, refused int }

// Admit reports whether the value is still within them.
func (c *Counter) Admit(value record.Value) bool {
	if c.values++; !value.IsKey() {
		c.refused++
	}
	return !c.IsFull()
}

// IsFull reports whether some value was not admitted.
func (c *Counter) IsFull() bool { return c.values > MaxValues || c.refused > MaxRefused }
