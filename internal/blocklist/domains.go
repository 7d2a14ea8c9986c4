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
	Guard
	Feeds              []string // MaxEntries favours the earlier ones
	Exclude, KnownGood *knowngood.Set
	MaxEntries         int // for each list; 0 means no limit
}

// DomainLists are sorted, and hold each value once.
type DomainLists struct {
	Sizes
	Domains, URLs []string
	Truncated     bool

	KnownGood  map[string]string // what would have been listed, and why it is not
	Skipped    []string          // addresses and internal names
	EmptyFeeds []string
	Unreadable []*UnreadableRows
}

// BuildDomains returns the whole list or an error, never a part of it. After a failure no further feed is paid for.
func BuildDomains(ctx context.Context, c *client.Client, q DomainQuery) (DomainLists, error) {
	files, err := cacheFiles(c, q.CacheDir, q.Feeds)
	if err != nil {
		return DomainLists{}, err
	}
	lists := DomainLists{KnownGood: map[string]string{}, Sizes: q.sizesFor(fmt.Sprint(slices.Sorted(maps.Keys(files))))}
	domains, urls := cappedSet{limit: q.MaxEntries}, cappedSet{limit: q.MaxEntries}
	for i, name := range q.Feeds {
		if slices.Index(q.Feeds, name) < i {
			continue
		}
		keys, err := lists.read(ctx, c, name, files[name])
		if err != nil {
			return DomainLists{}, fmt.Errorf("feed %s: %w", name, err)
		}
		for _, key := range keys {
			host := key.Host()
			switch why := q.whyKnownGood(key, host); {
			case q.Exclude.Covers(key) != knowngood.None:
			case why != "":
				lists.KnownGood[key.Value] = why
			case key.Type == indicator.IP || key.IsPrivate() || host.Whole && namesNoSite(host.Name):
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

// read holds a feed to the size that this list last accepted, and notes what it lacks.
func (l *DomainLists) read(ctx context.Context, c *client.Client, name string, file cacheFile) ([]indicator.Key, error) {
	accepted, err := openHistory(ctx, c, file.stem)
	if err != nil {
		return nil, err
	}
	keys, unreadable, err := readFeed(ctx, c, name, l.guard)
	if err != nil {
		return nil, err
	}
	if len(keys) == 0 {
		l.EmptyFeeds = append(l.EmptyFeeds, name)
	}
	if len(unreadable.Reasons) > 0 {
		l.Unreadable = append(l.Unreadable, unreadable)
	}
	rows, _ := accepted.last(l.list)
	return keys, l.check("Feed "+name, accepted, Size{Accepted: rows, Now: len(keys), Empty: len(keys) == 0})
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

// namesNoSite holds for a reverse-DNS name, and for one that a response policy zone takes as a rule, such as 32.1.2.0.192.rpz-ip.
func namesNoSite(name string) bool {
	top := name[strings.LastIndexByte(name, '.')+1:]
	return top == "arpa" || strings.HasPrefix(top, "rpz-")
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
