package blocklist

import (
	"errors"
	"fmt"

	"terraform-provider-threatintel/internal/client/wire"
)

// By default a feed may lose half of its rows, or any share of a small number, which swings widely by nature.
const (
	DefaultMaxShrinkPercent = 50
	FewestGuardedRows       = 100
)

// Guard holds a list's categories or feeds to the sizes that it last accepted.
type Guard struct {
	CacheDir string // empty for the default
	// Configuration tells this one from others that share CacheDir.
	Configuration    string
	MaxShrinkPercent wire.Optional[float64] // unset for the default
}

// Size is a feed's rows, or those of a category that reach the lowest listed score.
type Size struct {
	Accepted, Now int
	// Collapsed says that the service sent no rows at all, or that the rows of all scores together fail the default guard.
	Collapsed bool
}

func (g Guard) refuses(size Size) bool {
	percent := g.MaxShrinkPercent.Value
	if !g.MaxShrinkPercent.Valid {
		if size.Accepted < FewestGuardedRows && !size.Collapsed {
			return false
		}
		percent = DefaultMaxShrinkPercent
	}
	return float64(size.Accepted-size.Now)*100 > percent*float64(size.Accepted)
}

// acceptsAnySize holds when the user has said so.
func (g Guard) acceptsAnySize() bool { return g.MaxShrinkPercent.Value == 100 }

// ShrinkError refuses a category or a feed that lost too many rows.
type ShrinkError struct {
	Name string // such as "Category Spam"
	Size
}

func (e *ShrinkError) Error() string {
	return fmt.Sprintf("it fell from %d rows to %d", e.Accepted, e.Now)
}

// Sizes are those of one list's categories or feeds, which have passed its guard.
type Sizes struct {
	guard  Guard
	list   listID
	passed map[*history]int
}

// sizesFor starts on a list. Its feeds tell it from the other lists of its configuration.
func (g Guard) sizesFor(feeds string) Sizes {
	return Sizes{guard: g, list: listIDOf(fmt.Sprintf("%q %s", g.Configuration, feeds)), passed: map[*history]int{}}
}

func (s Sizes) check(name string, h *history, size Size) error {
	if s.guard.refuses(size) {
		return errors.Join(&ShrinkError{name, size}, h.refuse(s.list, size.Accepted))
	}
	s.passed[h] = size.Now
	return nil
}

// Accept makes these the sizes that later runs are compared with. Call it once the list has passed every other check.
func (s Sizes) Accept() error {
	for h, rows := range s.passed {
		if err := h.accept(s.list, rows); err != nil {
			return err
		}
	}
	return nil
}
