package client

import (
	"fmt"
	"strings"
)

// Category is an IP category, in the one spelling that the service takes in a query.
type Category string

var categoryNames = []string{
	"Spam", "Anonymisation Services", "Scanning IPs", "Dynamic IPs",
	"Malware", "Bots", "Botnet Command and Control Server", "Cryptocurrency Mining",
}

// CategoryChoices lists the categories for a message or a description.
var CategoryChoices = `"` + strings.Join(categoryNames, `", "`) + `"`

// ParseCategory accepts a category in any letter case, and "Anonymization" as reports spell it.
func ParseCategory(text string) (Category, error) {
	name := strings.ToLower(strings.Join(strings.Fields(text), " "))
	name = strings.Replace(name, "anonymization", "anonymisation", 1)
	for _, category := range categoryNames {
		if name == strings.ToLower(category) {
			return Category(category), nil
		}
	}
	return "", fmt.Errorf("%q is not a category; choose from %s", text, CategoryChoices)
}
