package sandbox

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"
)

// keyStore holds a collection's report keys. A write or a read costs only the keys that it touches.
type keyStore struct {
	written []Key
	// held gives each key's place in the order of arrival, which counts from 1 and takes in the uploads.
	held     map[Key]int
	arrivals int
	// Each held key is once in either shown or late.
	shown []Key
	late  []lateKey
	reads int
}

type lateKey struct {
	Key
	readsBefore int
}

func (ks *keyStore) write(keys []Key, late bool) {
	ks.written = append(ks.written, keys...)
	ks.hold(keys, late)
}

func (ks *keyStore) hold(keys []Key, late bool) {
	if ks.held == nil {
		ks.held = make(map[Key]int, len(keys))
	}
	for _, key := range keys {
		switch {
		case ks.held[key] > 0:
			continue
		case late:
			ks.late = append(ks.late, lateKey{key, ks.reads})
		default:
			ks.shown = append(ks.shown, key)
		}
		ks.held[key] = ks.nextArrival()
	}
}

func (ks *keyStore) nextArrival() int {
	ks.arrivals++
	return ks.arrivals
}

func (ks *keyStore) remove(key Key) {
	same := func(k Key) bool { return k == key }
	delete(ks.held, key)
	ks.written, ks.shown = slices.DeleteFunc(ks.written, same), slices.DeleteFunc(ks.shown, same)
	ks.late = slices.DeleteFunc(ks.late, func(k lateKey) bool { return same(k.Key) })
}

// release shows the oldest n late keys.
func (ks *keyStore) release(n int) {
	for _, key := range ks.late[:n] {
		ks.shown = append(ks.shown, key.Key)
	}
	ks.late = ks.late[n:]
}

// countRead starts a read of the list, and shows the keys that enough reads have missed.
func (ks *keyStore) countRead(quirks Quirks) {
	due := 0
	for quirks.LateReads > 0 && due < len(ks.late) && ks.reads-ks.late[due].readsBefore >= quirks.LateReads {
		due++
	}
	ks.release(due)
	ks.reads++
}

func (ks *keyStore) visible(quirks Quirks) []Key {
	if quirks.Keys == KeysShownNever {
		return nil
	}
	return ks.shown
}

// report is a key as the service shows it.
type report struct {
	Type  string `json:"type"`
	Title string `json:"title"`
}

func (k Key) report(quirks Quirks) report {
	if quirks.Keys != KeysShownRespelled {
		return report{k.Type, k.Value}
	}
	switch k.Type {
	case "IP":
		return report{k.Type, expanded(k.Value)}
	case "URL":
		return report{k.Type, withoutScheme(k.Value)}
	case "MAL":
		algorithm, digest, _ := strings.Cut(k.Value, ":")
		if algorithm == "SHA256" {
			return report{k.Type, strings.ToUpper(digest)}
		}
		return report{k.Type, hexHash(digest)}
	default:
		return report{k.Type, strings.ToLower(k.Value)}
	}
}

var prefixedHash = regexp.MustCompile(`^(MD5:[[:xdigit:]]{32}|SHA1:[[:xdigit:]]{40}|SHA256:[[:xdigit:]]{64})$`)

func (k Key) valid() bool {
	switch k.Type {
	case "IP":
		_, isAddress := parseAddress(k.Value)
		return isAddress
	case "MAL":
		return prefixedHash.MatchString(k.Value)
	case "URL", "VUL":
		return strings.TrimSpace(k.Value) != ""
	default:
		return false
	}
}

var (
	stixValue      = regexp.MustCompile(`[>'"#](\d+\.\d+\.\d+\.\d+|CVE-\d{4}-\d{4,}|[[:xdigit:]]{32,64})[<'"#]`)
	hashAlgorithms = map[int]string{32: "MD5", 40: "SHA1", 64: "SHA256"}
)

// keysIn picks out the values that stand alone in a STIX document. It is rough, since the service's rule is unknown.
func keysIn(content []byte) []Key {
	var keys []Key
	for _, found := range stixValue.FindAllSubmatch(content, -1) {
		value := string(found[1])
		if _, err := netip.ParseAddr(value); err == nil {
			keys = append(keys, Key{"IP", value})
		} else if strings.HasPrefix(value, "CVE-") {
			keys = append(keys, Key{"VUL", value})
		} else if algorithm := hashAlgorithms[len(value)]; algorithm != "" {
			keys = append(keys, Key{"MAL", algorithm + ":" + strings.ToLower(value)})
		}
	}
	return keys
}
