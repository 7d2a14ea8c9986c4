package blocklist

import (
	"context"
	"fmt"
	"strings"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/indicator"
)

// UnreadableRows are those of one feed that hold no domain, URL or address. As an error, there are too many of them.
type UnreadableRows struct {
	Feed    string
	Count   int
	Of      int      // rows in the feed
	Reasons []string // for the first few
}

func (u *UnreadableRows) Error() string {
	return fmt.Sprintf("%d of its %d rows cannot be read, starting with %s", u.Count, u.Of, u.Reasons[0])
}

// Mostly reports whether the feed has more unreadable rows than readable ones, which no argument accepts.
func (u *UnreadableRows) Mostly() bool { return 2*u.Count > u.Of }

// Feeds of URLs always hold some junk: a handful of rows, or up to this share of them.
const (
	usualJunkRows    = 10
	usualJunkPercent = 5
)

func (u *UnreadableRows) moreThanUsual() bool {
	return u.Count > max(usualJunkRows, u.Of*usualJunkPercent/100)
}

// readFeed returns sorted keys, so that the order in which the service sends them changes nothing.
func readFeed(ctx context.Context, c *client.Client, name string, guard Guard) ([]indicator.Key, *UnreadableRows, error) {
	feed, err := c.ProtectionFeed(ctx, name, "url")
	if err != nil {
		return nil, nil, err
	}
	keys, unreadable := make([]indicator.Key, 0, len(feed.Values)), &UnreadableRows{Feed: name, Of: len(feed.Values)}
	for i, value := range feed.Values {
		if key, err := parseFeedValue(value); err != nil {
			if unreadable.Count++; unreadable.Count <= usualJunkRows {
				unreadable.Reasons = append(unreadable.Reasons, fmt.Sprintf("row %d: %s", i+1, c.Redact(err.Error())))
			}
		} else {
			keys = append(keys, asListed(key))
		}
	}
	if unreadable.Mostly() || unreadable.moreThanUsual() && !guard.acceptsAnySize() {
		return nil, nil, unreadable
	}
	return indicator.Sort(keys), unreadable, nil
}

// asListed gives the name alone for a URL that stands for all of its host.
func asListed(key indicator.Key) indicator.Key {
	if host := key.Host(); host.Whole && host.Name != "" {
		key.Value = host.Name
	}
	return key
}

// parseFeedValue takes more than a report key may be: an address, a wildcard, a space in the path, and any top-level domain.
func parseFeedValue(value string) (indicator.Key, error) {
	if key, err := indicator.ParseKey(indicator.IP, value); err == nil {
		return key, nil
	}
	value = strings.ReplaceAll(strings.TrimPrefix(indicator.Trim(value), "*."), " ", "%20")
	key, err := indicator.ParseKey(indicator.URL, value)
	if err != nil && !strings.Contains(value, "@") {
		if withScheme, err := indicator.ParseKey(indicator.URL, "http://"+value); err == nil {
			return indicator.Key{Type: indicator.URL, Value: strings.TrimPrefix(withScheme.Value, "http://")}, nil
		}
	}
	return key, err
}
