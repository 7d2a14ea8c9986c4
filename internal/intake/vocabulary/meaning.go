package vocabulary

import (
	"regexp"
	"strings"
	"unicode"

	"terraform-provider-threatintel/internal/indicator"
)

const (
	// MaxLabelSize keeps a long text from being taken apart as a label.
	MaxLabelSize = 200
	// MaxHeadingWords is the most words in a heading that says what kind of thing the values below it are.
	MaxHeadingWords = 5
)

var algorithmName = regexp.MustCompile(`md5|sha(2?256|1)`)

// Meaning is what a heading, a column's name, a row's type or the words before a value speak of.
type Meaning struct {
	Topics Topic
	// Algorithm is set if the words name exactly one hash algorithm.
	Algorithm string
	// Words counts the words, and Unknown those that are not in the vocabulary.
	Words, Unknown int
}

// Read takes a label in any spelling, such as "FileHash-SHA256", "ip_address" or "C2 servers:".
func Read(text string) Meaning {
	if text == "" {
		return Meaning{}
	} else if len(text) > MaxLabelSize {
		return Meaning{Words: MaxLabelSize, Unknown: MaxLabelSize}
	}
	words := Split(text)
	meaning := Meaning{Words: len(words)}
	if joined := strings.Join(words, ""); strings.Contains(joined, "md5") || strings.Contains(joined, "sha") {
		if names := algorithmName.FindAllString(joined, 2); len(names) == 1 {
			meaning.Algorithm, _ = indicator.HashAlgorithm(names[0])
			meaning.Topics |= Hash
		}
	}
	for i := 0; i < len(words); i++ {
		topic := topics[words[i]]
		if i+1 < len(words) && topics[words[i]+words[i+1]] != 0 {
			topic = topics[words[i]+words[i+1]]
			i++
		}
		if thing, isHash := strings.CutSuffix(words[i], "hash"); topic == 0 && isHash {
			// "samplehash" is a file's hash. One with a name of its own, as "permhash" has, is not.
			if topic = topics[thing] | Hash; topics[thing] == 0 {
				topic = Fingerprint
			}
		}
		if topic == 0 && (meaning.Algorithm == "" || !algorithmName.MatchString(words[i])) {
			meaning.Unknown++
		}
		meaning.Topics |= topic
	}
	return meaning
}

// Has reports whether the words speak of any of the topics.
func (m Meaning) Has(some Topic) bool { return m.Topics&some != 0 }

// IsType reports whether the words name a type of key and little else.
func (m Meaning) IsType() bool {
	return m.Has(Types) && m.Unknown == 0 && !m.Has(Fingerprint|Reference|Victim|Bystander|Note)
}

// IsOnlyType reports whether the words say no more of a value than its own shape does.
func (m Meaning) IsOnlyType() bool {
	return m.Words == 0 || m.Unknown == 0 && (m.Has(Types) && m.Topics&^(Types|File|Filler) == 0 || m.Has(Generic))
}

// IsOnlyOtherKind reports whether the words name a kind of thing that has no key, and nothing else.
func (m Meaning) IsOnlyOtherKind() bool {
	return m.Has(OtherKind) && m.Unknown == 0 && !m.Has(Types|Threat|File)
}

// IsShort reports whether the words are few enough to say what kind of thing the values below them are.
func (m Meaning) IsShort() bool { return m.Words <= MaxHeadingWords }

// Announces reports whether the words say that indicators follow.
func (m Meaning) Announces() bool { return m.Has(Types|Threat) && !m.Has(Reference|Victim|Bystander) }

// Simplify reduces a name to its letters and digits, in lower case.
func Simplify(name string) string { return strings.Join(Split(name), "") }

// Split cuts at all but letters and digits, and before a capital inside a word. The words are in lower case.
func Split(text string) []string {
	var spaced strings.Builder
	var previous rune
	for _, r := range strings.ReplaceAll(text, "DDoS", "ddos") {
		isWord := unicode.IsLetter(r) || unicode.IsDigit(r)
		if !isWord || unicode.IsUpper(r) && (unicode.IsLower(previous) || unicode.IsDigit(previous)) {
			spaced.WriteByte(' ')
		}
		if previous = r; isWord {
			spaced.WriteRune(unicode.ToLower(r))
		}
	}
	return strings.Fields(spaced.String())
}
