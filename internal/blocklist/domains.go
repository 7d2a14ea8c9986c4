package blocklist

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/knowngood"
	"terraform-provider-threatintel/internal/intake"
)

// DomainQuery describes a list for a DNS filter or a web proxy.
type DomainQuery struct {
	Guard
	Policy     intake.Policy // judges the feeds, as it has judged Own
	Own        *intake.Batch
	Feeds      []string // MaxEntries favours Own, and then the earlier ones
	Exclude    *knowngood.Set
	MaxEntries int // for each list; 0 means no limit
}

// DomainLists are sorted, and hold each value once.
type DomainLists struct {
	Sizes
	Domains, URLs []string
	Truncated     bool

	KnownGood  map[string]string // what would have been listed, and why it is not
	Skipped    []string          // addresses and internal names
	Held       []intake.Held     // the feeds' values that the policy holds back for any other reason
	EmptyFeeds []string
	Unreadable []*UnreadableRows
}

// domainBuilder gathers one list.
type domainBuilder struct {
	DomainQuery
	lists         DomainLists
	domains, urls cappedSet
	// benign has what the user's files call benign, as it would be listed or as a wildcard. aboveBenign has the domains above those.
	benign, aboveBenign map[string]bool
}

// BuildDomains returns the whole list or an error, never a part of it. After a failure no further feed is paid for.
// With no feeds it needs neither an account nor a cache.
func BuildDomains(ctx context.Context, c *client.Client, q DomainQuery) (DomainLists, error) {
	if err := refuseMarked(q.Policy, q.Own, indicator.URL, nil); err != nil {
		return DomainLists{}, err
	}
	files, err := cacheFiles(c, q.CacheDir, q.Feeds)
	if err != nil {
		return DomainLists{}, err
	}
	b := domainBuilder{
		DomainQuery: q, domains: cappedSet{limit: q.MaxEntries}, urls: cappedSet{limit: q.MaxEntries},
		lists: DomainLists{KnownGood: map[string]string{}, Sizes: q.sizesFor(fmt.Sprint(slices.Sorted(maps.Keys(files))))},
	}
	b.addOwn()
	for i, name := range q.Feeds {
		if slices.Index(q.Feeds, name) < i {
			continue
		}
		keys, err := b.lists.read(ctx, c, name, files[name])
		if err != nil {
			return DomainLists{}, fmt.Errorf("feed %s: %w", name, err)
		}
		b.addFeed(name, keys)
	}
	b.lists.Domains, b.lists.URLs, b.lists.Truncated = b.domains.sorted(), b.urls.sorted(), b.domains.overflowed || b.urls.overflowed
	slices.Sort(b.lists.Skipped)
	return b.lists, nil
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
	if unreadable.Count > 0 {
		l.Unreadable = append(l.Unreadable, unreadable)
	}
	rows, _ := accepted.last(l.list)
	return keys, l.check("Feed "+name, accepted, Size{Accepted: rows, Now: len(keys), Collapsed: len(keys) == 0})
}

func (b *domainBuilder) addOwn() {
	b.benign, b.aboveBenign = map[string]bool{}, map[string]bool{}
	for _, held := range b.Own.Held {
		if held.Rule.Reason != intake.Benign {
			continue
		}
		key, err := parseFeedValue(held.Key.Value)
		if err != nil || key.Type != indicator.URL {
			continue
		}
		b.benign[asListed(key).Value] = true
		if host := key.Host(); host.Whole {
			if strings.HasPrefix(held.Key.Value, "*.") {
				b.benign["*."+host.Name] = true
			}
			for domain := range host.Domains {
				b.aboveBenign[domain] = true
			}
		}
	}
	for _, held := range b.Own.Held {
		if held.Rule.Reason == intake.KnownGood && held.Key.Type == indicator.URL && !b.Own.Hidden(held.Key) && !b.isUnwanted(held.Key) {
			b.noteKnownGood(asListed(held.Key))
		}
	}
	for _, key := range b.Own.Keys {
		if key = asListed(key); key.Type == indicator.URL && !b.isUnwanted(key) {
			b.add(key)
		}
	}
}

func (b *domainBuilder) addFeed(name string, keys []indicator.Key) {
	feed := b.Policy.Listed(name, slices.DeleteFunc(keys, b.isUnwanted))
	for _, key := range feed.Keys {
		b.add(key)
	}
	for _, held := range feed.Held {
		switch held.Rule.Reason {
		case intake.KnownGood:
			b.noteKnownGood(held.Key)
		case intake.Private:
			b.lists.Skipped = append(b.lists.Skipped, held.Key.Value)
		default:
			b.lists.Held = append(b.lists.Held, held)
		}
	}
}

// isUnwanted holds for what the user has named, so it is left out without a word.
func (b *domainBuilder) isUnwanted(key indicator.Key) bool {
	host := key.Host()
	for domain := range host.Domains {
		if host.Whole && b.benign["*."+domain] {
			return true
		}
	}
	if host.Whole && host.Addr.IsValid() && b.Own.Clears(indicator.Key{Type: indicator.IP, Value: host.Addr.String()}) {
		return true
	}
	return b.benign[key.Value] || b.Exclude.Covers(key) != knowngood.None
}

func (b *domainBuilder) noteKnownGood(key indicator.Key) {
	b.lists.KnownGood[key.Value] = "covered by " + b.Policy.KnownGood.Why(key)
}

// add takes a key that the policy has passed. What would cut off the user's own network stays out even if it is released.
func (b *domainBuilder) add(key indicator.Key) {
	switch host := key.Host(); {
	case key.Type == indicator.IP || key.IsPrivate() || host.Whole && namesNoSite(host.Name):
		b.lists.Skipped = append(b.lists.Skipped, key.Value)
	case !host.Whole || host.Name == "":
		b.urls.add(key.Value)
	case b.goodBelow(host.Name) != "":
		b.lists.KnownGood[key.Value] = "would also block " + b.goodBelow(host.Name)
	default:
		b.domains.add(key.Value)
	}
}

// goodBelow names what must stay open below the domain, if anything. A DNS filter would block both.
func (b *domainBuilder) goodBelow(domain string) string {
	if b.aboveBenign[domain] {
		return "a name that one of your files calls benign"
	}
	return cmp.Or(b.Policy.KnownGood.WhyBelow(domain), b.Exclude.WhyBelow(domain))
}

// namesNoSite holds for a reverse-DNS name, and for one that a response policy zone takes as a rule, such as 32.1.2.0.192.rpz-ip.
func namesNoSite(name string) bool {
	top := name[strings.LastIndexByte(name, '.')+1:]
	return top == "arpa" || strings.HasPrefix(top, "rpz-")
}
