package access

// maxSteps bounds the work on one question, since the number of readings doubles with each open point that it meets.
const maxSteps = 1_000_000

// choice is the reading that a trial has taken of one point.
type choice struct {
	point *Point
	// subject tells apart the cases of a point that are chosen one by one, such as two references.
	subject        string
	taken, options int
	// policy is the one that was being evaluated when the point came up.
	policy int
}

// trial evaluates under one reading at a time. It chooses only when a point comes up, and keeps to each choice,
// so the readings form a tree that next walks depth first.
type trial struct {
	*Gateway
	user user
	// ignoresCase is this reading's answer to pathCase.
	ignoresCase bool
	// missingOnlyDiffers settles missingAttribute as the vendor's samples have it: != holds, and =, > and >= do not.
	missingOnlyDiffers bool

	choices []choice
	current int
	steps   int
}

// choose returns which of the options holds in this reading.
func (t *trial) choose(point *Point, subject string, options int) int {
	t.steps += 1 + len(t.choices)/8
	for i := range t.choices {
		if c := &t.choices[i]; c.point == point && c.subject == subject {
			return c.taken
		}
	}
	t.choices = append(t.choices, choice{point: point, subject: subject, options: options, policy: t.current})
	return 0
}

// either is true in one reading and false in another.
func (t *trial) either(point *Point, subject string) bool { return t.choose(point, subject, 2) == 0 }

// assume fixes what either says of the point, in every reading.
func (t *trial) assume(point *Point, subject string, isTrue bool) {
	fixed := choice{point: point, subject: subject, options: 1}
	if !isTrue {
		fixed.taken = 1
	}
	t.choices = append(t.choices, fixed)
}

func (t *trial) isOn(s Switch, subject string) bool {
	return s == On || s == OnOrOff && t.either(opaque, subject)
}

// next moves to the next reading, if there is one. The last choice is then the one that changed.
func (t *trial) next() bool {
	for last := len(t.choices) - 1; last >= 0; last-- {
		if c := &t.choices[last]; c.taken+1 < c.options {
			c.taken++
			t.choices = t.choices[:last+1]
			return true
		}
	}
	return false
}

// answer is the result of a search.
type answer int

const (
	never answer = iota
	found
	gaveUp
)

// search looks for a reading in which test holds.
func (t *trial) search(test func(*trial) bool) answer {
	for !test(t) {
		if !t.next() {
			return never
		}
		if t.steps > maxSteps {
			return gaveUp
		}
	}
	return found
}
