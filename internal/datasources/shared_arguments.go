package datasources

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake"
)

// Arguments that several data sources share.
var (
	ipArgument = text("ip",
		"IPv4 or IPv6 address in any notation that the service takes: dotted, decimal, octal, hexadecimal or IPv4-mapped.",
		indicator.ParseIP).required()
	collectionIDArgument = text("collection_id", "Id of the collection to read.", client.ParseCollectionID).required()
)

func nonBlank(text string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return "", errors.New("give a value, or leave an optional argument out")
	}
	return text, nil
}

// oneOf accepts a choice in any letter case, and returns it as listed.
func oneOf[T ~string](choices ...T) func(string) (T, error) {
	return func(text string) (T, error) {
		i := slices.IndexFunc(choices, func(choice T) bool { return strings.EqualFold(string(choice), strings.TrimSpace(text)) })
		if i < 0 {
			return "", fmt.Errorf("%q is not a choice here; give one of %q", text, choices)
		}
		return choices[i], nil
	}
}

// instant is a time argument.
func instant(name, doc string) argument[time.Time] {
	return text(name, doc+" RFC 3339, or a plain date, which means 00:00 UTC on that day.", intake.ParseTime)
}
