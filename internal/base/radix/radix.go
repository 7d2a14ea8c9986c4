// Package radix sorts items by a 32-bit number in linear time, such as a million IPv4 addresses.
package radix

// Item is a number to sort by, and whatever goes with it.
type Item[T any] struct {
	With   T
	Number uint32
}

// Sort sorts a byte at a time, and keeps items with equal numbers in their order.
func Sort[T any](items []Item[T]) {
	from, to := items, make([]Item[T], len(items))
	for shift := 0; shift < 32; shift += 8 { // An even number of passes ends in items.
		var next [256 + 1]int
		for _, item := range from {
			next[item.Number>>shift&0xff+1]++
		}
		for digit := range 256 {
			next[digit+1] += next[digit]
		}
		for _, item := range from {
			digit := item.Number >> shift & 0xff
			to[next[digit]] = item
			next[digit]++
		}
		from, to = to, from
	}
}
