package indicator

import (
	"fmt"
	"strings"
)

// Hash is a file digest.
type Hash struct {
	// Algorithm is "MD5", "SHA1" or "SHA256".
	Algorithm string
	// Hex is in lower case, with no 0x.
	Hex string
}

// Key returns the hash as the service spells it in a report key.
func (h Hash) Key() Key {
	return Key{Type: Malware, Value: h.Algorithm + ":" + h.Hex}
}

// ParseHash reads a digest in any letter case, bare or after 0x or its algorithm and a colon.
func ParseHash(text string) (Hash, error) {
	algorithm, digits := splitHash(restore(text))
	return newHash(text, algorithm, digits)
}

// ParseHashAs is ParseHash for a digest said to be of an algorithm that HashAlgorithm returned.
func ParseHashAs(algorithm, text string) (Hash, error) {
	hash, err := ParseHash(text)
	if err != nil {
		return Hash{}, err
	}
	return newHash(text, algorithm, hash.Hex)
}

var nameSeparators = strings.NewReplacer("-", "", "_", "", " ", "")

// HashAlgorithm returns the canonical name for a spelling such as "sha-256", if the service takes that algorithm.
func HashAlgorithm(name string) (string, bool) {
	switch name = strings.ToUpper(nameSeparators.Replace(name)); name {
	case "MD5", "SHA1", "SHA256":
		return name, true
	case "SHA2256":
		return "SHA256", true
	}
	return "", false
}

func newHash(text, claimed, digits string) (Hash, error) {
	algorithm := algorithmOfLength(len(digits))
	switch {
	case !consistsOf(digits, hexDigits):
		return Hash{}, refuse(text, "is not a hexadecimal MD5, SHA-1 or SHA-256 hash")
	case algorithm == "":
		return Hash{}, refuse(text, fmt.Sprintf("has %d hexadecimal digits, but MD5 has 32, SHA-1 40 and SHA-256 64", len(digits)))
	case claimed != "" && claimed != algorithm:
		return Hash{}, refuse(text, fmt.Sprintf("is labelled %s but has the length of %s", claimed, algorithm))
	}
	return Hash{Algorithm: algorithm, Hex: strings.ToLower(digits)}, nil
}

func splitHash(value string) (algorithm, digits string) {
	if name, rest, found := strings.Cut(value, ":"); found {
		if known, ok := HashAlgorithm(name); ok {
			algorithm, value = known, strings.TrimSpace(rest)
		}
	}
	digits, _ = cutPrefixFold(value, "0x")
	return algorithm, digits
}

func algorithmOfLength(digits int) string {
	switch digits {
	case 32:
		return "MD5"
	case 40:
		return "SHA1"
	case 64:
		return "SHA256"
	}
	return ""
}

func looksLikeHash(value string) bool {
	const longerThanAWord = 16
	algorithm, digits := splitHash(value)
	return algorithm != "" || len(digits) >= longerThanAWord && consistsOf(digits, hexDigits)
}
