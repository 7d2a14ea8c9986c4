package stix

import (
	"strings"

	"terraform-provider-threatintel/internal/indicator"
)

// valueReader turns the text of one kind of field into a key, or refuses it with an *indicator.Error.
type valueReader func(text string) (indicator.Key, error)

func refusing(reason string) valueReader {
	return func(text string) (indicator.Key, error) {
		return indicator.Key{}, &indicator.Error{Text: text, Reason: reason}
	}
}

// readAddress goes by shape, since address fields also hold AS numbers, which would pass for decimal addresses.
func readAddress(text string) (indicator.Key, error) {
	key, err := indicator.InferKey(text)
	if err == nil && key.Type != indicator.IP || !strings.ContainsAny(text, ".:") && err != nil {
		return refusing("is not an IP address")(text)
	}
	return key, err
}

// readHost reads a URL, domain or host name. Writers put bare addresses in those fields too.
func readHost(text string) (indicator.Key, error) {
	key, err := indicator.ParseKey(indicator.URL, text)
	if err != nil {
		if address, err := readAddress(text); err == nil {
			return address, nil
		}
	}
	return key, err
}

func readCVE(text string) (indicator.Key, error) {
	return indicator.ParseKey(indicator.Vulnerability, text)
}

// hashReader heeds the algorithm's name, if any: an import hash has the length of MD5, and SHA3-256 that of SHA-256.
func hashReader(name string, ofFile bool) valueReader {
	algorithm, known := indicator.HashAlgorithm(name)
	switch {
	case !ofFile:
		return refusing("is not the hash of a whole file")
	case name != "" && !known:
		return refusing("is not an MD5, SHA-1 or SHA-256 hash")
	}
	return func(text string) (indicator.Key, error) {
		hash, err := indicator.ParseHashAs(algorithm, text)
		return hash.Key(), err
	}
}
