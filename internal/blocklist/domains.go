package blocklist

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/knowngood"
)

// DomainQuery describes a list for a DNS filter or a web proxy.
type DomainQuery struct {
	Feeds              []string // MaxEntries favours the earlier ones
	Exclude, KnownGood *knowngood.Set
	MaxEntries         int // for each list; 0 means no limit
}

// DomainLists are sorted, and hold each value once.
type DomainLists struct {
	Domains, URLs []string
	Truncated     bool

	KnownGood  map[string]string // what would have been listed, and why it is not
	Skipped    []string          // addresses and internal names
	EmptyFeeds []string
	Unreadable []UnreadableRows
}

// UnreadableRows are those of one feed that hold no domain, URL or address.
type UnreadableRows struct {
	Feed    string
	Of      int      // rows in the feed
	Reasons []string // one for each row
}

// BuildDomains returns the whole list or an error, never a part of it. After a failure no further feed is paid for.
func BuildDomains(ctx context.Context, c *client.Client, q DomainQuery) (DomainLists, error) {
	lists := DomainLists{KnownGood: map[string]string{}}
	domains, urls := cappedSet{limit: q.MaxEntries}, cappedSet{limit: q.MaxEntries}
	for i, name := range q.Feeds {
		if slices.Index(q.Feeds, name) < i {
			continue
		}
		keys, unreadable, err := readFeed(ctx, c, name)
		if err != nil {
			return DomainLists{}, fmt.Errorf("feed %s: %w", name, err)
		}
		if len(keys) == 0 {
			lists.EmptyFeeds = append(lists.EmptyFeeds, name)
		}
		if len(unreadable.Reasons) > 0 {
			lists.Unreadable = append(lists.Unreadable, unreadable)
		}
		for _, key := range keys {
			host := key.Host()
			switch why := q.whyKnownGood(key, host); {
			case q.Exclude.Covers(key) != knowngood.None:
			case why != "":
				lists.KnownGood[key.Value] = why
			case key.Type == indicator.IP || key.IsPrivate():
				lists.Skipped = append(lists.Skipped, key.Value)
			case host.Whole && host.Name != "":
				domains.add(key.Value)
			default:
				urls.add(key.Value)
			}
		}
	}
	lists.Domains, lists.URLs, lists.Truncated = domains.sorted(), urls.sorted(), domains.overflowed || urls.overflowed
	return lists, nil
}

// whyKnownGood is empty for a key that may be blocked. A domain above a known-good name may not: a DNS filter would block both.
func (q DomainQuery) whyKnownGood(key indicator.Key, host indicator.Host) string {
	if why := q.KnownGood.Why(key); why != "" {
		return "covered by " + why
	}
	for _, set := range []*knowngood.Set{q.KnownGood, q.Exclude} {
		if below := set.WhyBelow(host.Name); below != "" && host.Whole {
			return "would also block " + below
		}
	}
	return ""
}

// readFeed returns sorted keys, so that the order in which the service sends them changes nothing.
// Feeds of URLs always hold some junk, so only a feed that is mostly unreadable is an error.
func readFeed(ctx context.Context, c *client.Client, name string) ([]indicator.Key, UnreadableRows, error) {
	feed, err := c.ProtectionFeed(ctx, name, "url")
	unreadable := UnreadableRows{Feed: name, Of: len(feed.Values)}
	if err != nil {
		return nil, unreadable, err
	}
	if promised := feed.IndicatorCount.Value; promised > int64(len(feed.Values)) {
		return nil, unreadable, fmt.Errorf("the service counts %d values and sent only %d; run again later", promised, len(feed.Values))
	}
	keys := make([]indicator.Key, 0, len(feed.Values))
	for i, value := range feed.Values {
		key, err := parseFeedValue(value)
		if err != nil {
			unreadable.Reasons = append(unreadable.Reasons, fmt.Sprintf("row %d: %s", i+1, c.Redact(err.Error())))
			continue
		}
		if host := key.Host(); host.Whole && host.Name != "" {
			key.Value = host.Name
		}
		keys = append(keys, key)
	}
	if bad := unreadable.Reasons; len(bad) > len(keys) {
		return nil, unreadable, fmt.Errorf("%d of its %d rows cannot be read, starting with %s", len(bad), unreadable.Of, bad[0])
	}
	return indicator.Merge(keys), unreadable, nil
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

// cappedSet keeps the first values that it is given, up to its limit if it has one.
type cappedSet struct {
	values     map[string]bool
	limit      int
	overflowed bool
}

func (s *cappedSet) add(value string) {
	switch {
	case s.values == nil:
		s.values = map[string]bool{value: true}
	case s.limit == 0 || len(s.values) < s.limit:
		s.values[value] = true
	case !s.values[value]:
		s.overflowed = true
	}
}

func (s *cappedSet) sorted() []string { return slices.Sorted(maps.Keys(s.values)) }
