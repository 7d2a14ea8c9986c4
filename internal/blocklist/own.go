package blocklist

import (
	"fmt"
	"net/netip"
	"slices"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/knowngood"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/intake/record"
)

// OwnAddresses is what the user's files and release say about addresses.
type OwnAddresses struct {
	Blocks   []netip.Prefix
	Benign   []netip.Prefix // left out, whoever lists them
	Released []netip.Prefix // kept out neither by Benign nor by the built-in known-good list
}

// MarkedError refuses a list that would hold a value marked above show_tlp.
type MarkedError struct {
	Source  string
	Marking tlp.Level
}

func (e *MarkedError) Error() string { return fmt.Sprintf("%s is marked TLP:%s", e.Source, e.Marking) }

// refuseMarked names the file with the highest marking, among those that have a key of the type or that hold back one of the others.
func refuseMarked(policy intake.Policy, batch *intake.Batch, keyType indicator.Type, others []intake.Held) error {
	if !policy.Hides(batch.TLP) {
		return nil
	}
	var highest MarkedError
	consider := func(key indicator.Key, source string) {
		if marking := batch.Marking(key); marking > highest.Marking {
			highest = MarkedError{source, marking}
		}
	}
	for _, file := range batch.Files {
		for _, key := range file.Keys {
			if key.Type == keyType {
				consider(key, file.Name)
			}
		}
	}
	for _, held := range others {
		consider(held.Key, held.Source)
	}
	if policy.Hides(highest.Marking) {
		return &highest
	}
	return nil
}

// BadRangeError refuses a range that holds no address. It does not quote the range, which may be marked.
type BadRangeError struct{ intake.Held }

func (e *BadRangeError) Error() string {
	return fmt.Sprintf("%s, %s: the range ends before it starts, or mixes IPv4 and IPv6", e.Source, e.Where())
}

// WideError refuses a block of the user's own that is more likely a slip of the finger than meant.
type WideError struct {
	intake.Held
	IsIPv4 bool
}

func (e *WideError) Error() string {
	return fmt.Sprintf("%s, %s: %s is wider than /%d", e.Source, e.Where(), indicator.Quote(e.Text()), widestOwn(e.IsIPv4))
}

// widestOwn is as for a feed's rows in IPv4. In IPv6 it allows for one network's whole allocation, which is often a /29.
func widestOwn(isIPv4 bool) int {
	if isIPv4 {
		return 16
	}
	return 24
}

// AddressesOf takes the addresses, blocks and ranges of the user's files. With wideIPv4, an IPv4 block may have any width.
func AddressesOf(policy intake.Policy, batch *intake.Batch, wideIPv4 bool) (OwnAddresses, error) {
	own := OwnAddresses{Benign: slices.Clone(batch.ClearedBlocks())}
	var blocks []intake.Held
	for _, held := range batch.Held {
		switch host := held.Key.Host(); {
		case held.Facts.Has(record.Block) && isUsed(held) && len(held.Blocks()) == 0:
			return OwnAddresses{}, &BadRangeError{held}
		case held.Rule.ID == intake.AddressBlock:
			blocks = append(blocks, held)
		case held.Rule.Reason == intake.Benign && host.Whole && host.Addr.IsValid():
			own.Benign = append(own.Benign, blockOfOne(host.Addr))
		case held.Rule.Reason == intake.KnownGood && held.Key.Type == indicator.IP && !batch.Hidden(held.Key):
			own.Blocks = append(own.Blocks, blockOfOne(host.Addr)) // The merge leaves it out, and says so.
		}
	}
	if err := refuseMarked(policy, batch, indicator.IP, blocks); err != nil {
		return OwnAddresses{}, err
	}
	for _, held := range blocks {
		for _, block := range held.Blocks() {
			isIPv4 := block.Addr().Is4()
			if block.Bits() < widestOwn(isIPv4) && (!isIPv4 || !wideIPv4) && !isNeverListed(block) {
				return OwnAddresses{}, &WideError{held, isIPv4}
			}
			own.Blocks = append(own.Blocks, block)
		}
	}
	own.Blocks = slices.Grow(own.Blocks, intake.KeyCounts(batch.Keys)[string(indicator.IP)])
	for _, key := range batch.Keys {
		if key.Type == indicator.IP {
			own.Blocks = append(own.Blocks, blockOfOne(key.Host().Addr))
		}
	}
	for key := range policy.Release.Values() {
		if key.Type == indicator.IP && policy.KnownGood.Covers(key) != knowngood.Own {
			own.Released = append(own.Released, blockOfOne(key.Host().Addr))
		}
	}
	return own, nil
}

// isUsed holds for a block or range that adds to the list, or takes from it.
func isUsed(held intake.Held) bool {
	return held.Rule.ID == intake.AddressBlock || held.Rule.Reason == intake.Benign
}

func blockOfOne(addr netip.Addr) netip.Prefix { return netip.PrefixFrom(addr, addr.BitLen()) }

func isNeverListed(block netip.Prefix) bool {
	return slices.ContainsFunc(neverListed, func(never netip.Prefix) bool { return never.Bits() <= block.Bits() && never.Overlaps(block) })
}
