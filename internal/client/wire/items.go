package wire

import "fmt"

const (
	// BytesPerItem is about what an item of a list takes in memory once it is decoded, however short it is on the wire.
	BytesPerItem = 256

	// fieldsPerItem bounds the fields of objects, which take less memory than items, and often none.
	fieldsPerItem = 16
)

// Counter counts the items of all lists in a JSON text, at any depth, before a decoder makes room for them.
// Text that does not start as an object or a list has none. The zero value is ready to use.
type Counter struct {
	members, fields   int // members of lists and objects alike
	last              byte
	inString, escaped bool
	notJSON           bool
}

// Count takes the next part of the text.
func (c *Counter) Count(text []byte) {
	for i := 0; i < len(text) && !c.notJSON; i++ {
		switch char := text[i]; {
		case c.inString:
			c.inString, c.escaped = c.escaped || char != '"', !c.escaped && char == '\\'
		case char > ' ':
			c.countOutsideString(char)
		}
	}
}

func (c *Counter) countOutsideString(char byte) {
	switch char {
	case '"':
		c.inString = true
	case ':':
		c.fields++
	case ',', '[', '{':
		c.members++
	case ']', '}':
		if c.last == '[' || c.last == '{' {
			c.members--
		}
	}
	c.notJSON, c.last = c.last == 0 && char != '[' && char != '{', char
}

// Items is the number of list items so far.
func (c *Counter) Items() int { return c.members - c.fields }

// Within fails once the text has more items than the limit, or more fields than that many items could need.
func (c *Counter) Within(maxItems int) error {
	switch {
	case c.Items() > maxItems:
		return fmt.Errorf("it has more list items than the limit of %d", maxItems)
	case c.fields > maxItems*fieldsPerItem:
		return fmt.Errorf("it has more fields than the limit of %d", maxItems*fieldsPerItem)
	}
	return nil
}
