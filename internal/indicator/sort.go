package indicator

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-threatintel/internal/base/radix"
)

// Compare orders keys by type, as in Types, and then by value.
func Compare(a, b Key) int {
	if a.Type != b.Type {
		return cmp.Compare(slices.Index(Types, a.Type), slices.Index(Types, b.Type))
	}
	return strings.Compare(a.Value, b.Value)
}

// Merge returns the keys of all lists, sorted and without duplicates.
func Merge(lists ...[]Key) []Key { return Sort(slices.Concat(lists...)) }

// Sort is Merge for one list, which it may overwrite. IPv4 addresses fill the longest lists, so they are sorted as numbers.
func Sort(keys []Key) []Key {
	if slices.IsSortedFunc(keys, Compare) {
		return slices.Compact(keys)
	}
	addresses, others := make([]radix.Item[struct{}], 0, len(keys)), keys[:0]
	for _, key := range keys {
		if octets, isIPv4 := CanonicalIPv4(key.Value); isIPv4 && key.Type == IP {
			addresses = append(addresses, radix.Item[struct{}]{Number: rankOf(octets)})
		} else {
			others = append(others, key)
		}
	}
	slices.SortFunc(others, Compare)
	if others = slices.Compact(others); len(addresses) == 0 {
		return others
	}
	others = slices.Clone(others) // The result is written over them.
	radix.Sort(addresses)
	addresses = slices.Compact(addresses)

	var text strings.Builder // one allocation for all the values
	text.Grow(len(addresses) * len("255.255.255.255."))
	sorted := keys[:0]
	for _, address := range addresses {
		key := Key{Type: IP, Value: writeAddress(&text, address.Number)}
		for len(others) > 0 && Compare(others[0], key) < 0 {
			sorted, others = append(sorted, others[0]), others[1:]
		}
		sorted = append(sorted, key)
	}
	sorted = append(sorted, others...)
	clear(keys[len(sorted):]) // so that the text of their file can be freed
	return sorted
}

// Keys are in the order of their text, in which 10 and 100 come before 2. An octet's rank is its place in that order.
var octetTexts, octetRanks = rankOctets()

func rankOctets() (texts [256]string, ranks [256]uint32) {
	for octet := range texts {
		texts[octet] = strconv.Itoa(octet) + "."
	}
	slices.Sort(texts[:])
	for rank := range uint32(len(texts)) {
		octet, _ := strconv.Atoi(strings.TrimSuffix(texts[rank], "."))
		ranks[octet] = rank
	}
	return texts, ranks
}

func rankOf(octets uint32) uint32 {
	return octetRanks[octets>>24]<<24 | octetRanks[octets>>16&0xff]<<16 | octetRanks[octets>>8&0xff]<<8 | octetRanks[octets&0xff]
}

// writeAddress appends the address that has this rank, and returns it as a part of text.
func writeAddress(text *strings.Builder, rank uint32) string {
	start := text.Len()
	for shift := 24; shift >= 0; shift -= 8 {
		text.WriteString(octetTexts[rank>>shift&0xff])
	}
	return text.String()[start : text.Len()-len(".")]
}
