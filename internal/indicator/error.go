package indicator

import "fmt"

// Error says why a text is not a key.
type Error struct {
	Text string
	// Reason completes a sentence about Text and gives away nothing of it.
	Reason string
	// Detail, unlike Reason, may reveal the value.
	Detail string
}

func (e *Error) Error() string {
	message := Quote(e.Text) + " " + e.Reason
	if e.Detail != "" {
		message += ": " + e.Detail
	}
	return message
}

func refuse(text, reason string) error {
	return &Error{Text: text, Reason: reason}
}

// Quote renders text for a message, with invisible characters escaped and a long text cut short.
func Quote(text string) string {
	const longest = 200
	count := 0
	for offset := range text {
		if count++; count > longest {
			return fmt.Sprintf("%q...", text[:offset])
		}
	}
	return fmt.Sprintf("%q", text)
}
