package field

import "terraform-provider-threatintel/internal/intake/record"

// Subjects is a set of the things that some conditions of a pattern are about.
type Subjects uint8

// The subjects.
const (
	AboutFile     Subjects = 1 << iota // its hash, name, size and the like
	AboutEndpoint                      // an address, a domain or a URL
	AboutPort                          // a connection's port or protocol
	AboutOther                         // anything else, and whatever must not hold
)

// Joined returns the facts of the values in two or more conditions that must all hold.
// A file's name only describes its hash, and a port its address. Beside anything else a value may be harmless by itself.
func (s Subjects) Joined() record.Facts {
	return record.Conditional.If(s&^AboutFile != 0 && s&^(AboutEndpoint|AboutPort) != 0)
}

// InPart reads the operand of "contains" or "ends with". One that is a whole value is a key that the user can release.
func (read Reader) InPart() Reader {
	return func(text string) record.Value {
		if value := read(text); value.IsKey() {
			return value.With(record.Conditional)
		}
		return Partial(text)
	}
}
