package diagnose

import (
	"fmt"
	"strings"
)

// MaxListed is how many items a message lists.
const MaxListed = 10

// Listed joins the first few items for a message, and counts the rest.
func Listed(items []string, separator string) string { return ListedUpTo(MaxListed, items, separator) }

// ListedUpTo is Listed with another number of items.
func ListedUpTo(most int, items []string, separator string) string {
	if len(items) > most {
		items = append(items[:most:most], fmt.Sprintf("and %d more", len(items)-most))
	}
	return strings.Join(items, separator)
}
