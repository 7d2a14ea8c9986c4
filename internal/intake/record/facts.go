package record

// Facts is a set of things that a format has seen of a value. What follows from each is for the rules to say.
type Facts uint32

// How the value is written.
const (
	Defanged  Facts = 1 << iota // as in example[.]com
	NearMiss                    // meant as a key, but mistyped; it has a Refusal
	OtherKind                   // a mutex, a path or the like; it has a Refusal
	Block                       // a block or range of addresses; it has a Refusal
	FileLike                    // a dotted name that is shaped like a file's or an app's
	Odd                         // with a placeholder or a mistyped mark, or inside other text
	Wrapped                     // perhaps only a piece, since a line ends in it

	// Where it stands.

	InSentence // not as the entry of a list
	InProse    // in running text, even if on a line of its own
	InTable    // in a cell of a column that is read, or a typed field
	InTitle    // above a table's header
	InMailHeader
	Aside      // in a column that is not read, a row that does not fit, free text, a YARA rule or a proposal
	LinkTarget // behind a link's text
	Resolves   // a hosts file or a DNS filter gives it a real address

	// What the file's structure says of it.

	FlagOff     // to_ids, or a like flag, is false
	Withdrawn   // revoked, deleted, inactive or superseded
	StruckOut   // struck through
	Allowed     // by a filter's allow rule, or a flag such as false_positive
	Cited       // given as a link to something about the threat
	OfVictim    // given as a victim's, or as the source of traffic
	Conditional // one of several conditions that must all hold, or matched only in part
	UnknownType // its row has a type that is unknown, among rows with known ones
	UnclearDate // its expiry is unreadable or ambiguous
)

// Has reports whether any of the facts is in the set.
func (f Facts) Has(some Facts) bool { return f&some != 0 }

// If returns the facts if the condition holds, and else none.
func (f Facts) If(condition bool) Facts {
	if condition {
		return f
	}
	return 0
}
