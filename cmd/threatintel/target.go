package main

import (
	"net/netip"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/intake/scan"
)

// target is the value that is sought. Its key has no Type if it cannot be one, as a block of addresses cannot.
type target struct {
	key   indicator.Key
	reach reach
}

func soughtValue(text string) target {
	key, err := intake.ParseValue(text)
	if err != nil {
		key = indicator.Key{Value: plain(text)}
		if found := scan.Line(nil, strings.TrimSpace(text), false); len(found) == 1 && found[0].Key.Type != "" {
			key = found[0].Key // A file's line may have more, such as a port after an address.
		}
	}
	return target{key, reachOf(key)}
}

func plain(text string) string {
	text, _ = indicator.Refang(indicator.Trim(text))
	return text
}

func (t target) is(each record.Record) bool {
	return each.Key == t.key || !each.IsKey() && strings.EqualFold(plain(each.Key.Value), t.key.Value)
}

// in returns the value's occurrences file by file, and then those of related values. One that gives a key has no Rule.
func (t target) in(batch *intake.Batch) []intake.Held {
	var same, related []intake.Held
	try := func(each intake.Held) {
		if t.is(each.Record) {
			same = append(same, each)
		} else if other := reachOf(each.Key); t.reach.covers(other) || other.covers(t.reach) {
			related = append(related, each)
		}
	}
	for _, file := range batch.Files {
		for _, each := range file.Records {
			try(intake.Held{Record: each})
		}
		for _, held := range file.Held {
			try(held)
		}
	}
	return append(same, related...)
}

// reach is what a value stands for on the network. That of a hash or a CVE is nothing.
type reach struct {
	host indicator.Host
	// page is all of a URL after its host and port.
	page   string
	blocks []netip.Prefix
}

func reachOf(key indicator.Key) reach {
	if key.Type == "" {
		domain, isWildcard := strings.CutPrefix(plain(key.Value), "*.")
		if !isWildcard {
			return reach{blocks: intake.Held{Record: record.Record{Key: key, Facts: record.Block}}.Blocks()}
		}
		key, _ = indicator.ParseKey(indicator.URL, domain)
	}
	r := reach{host: key.Host()}
	if key.Type == indicator.URL && !r.host.Whole {
		address := key.Value
		if scheme, rest, found := strings.Cut(address, "://"); found && !strings.ContainsAny(scheme, "/?#") {
			address = rest
		}
		r.page = address[max(strings.IndexAny(address, "/?#"), 0):]
	}
	return r
}

// covers reports whether other is inside this block, on or below this host, or the same page by another scheme, user or port.
func (r reach) covers(other reach) bool {
	switch {
	case len(r.blocks) > 0:
		return slices.ContainsFunc(r.blocks, func(block netip.Prefix) bool {
			return block.Contains(other.host.Addr) || slices.ContainsFunc(other.blocks, block.Overlaps)
		})
	case !r.host.Whole:
		return r.page != "" && r.page == other.page && r.host == other.host
	case r.host.Addr.IsValid():
		return r.host.Addr == other.host.Addr
	}
	return slices.Contains(slices.Collect(other.host.Domains), r.host.Name)
}
