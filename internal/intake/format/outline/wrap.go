package outline

import (
	"regexp"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/intake/scan"
	"terraform-provider-threatintel/internal/intake/vocabulary"
)

// wrap is how the last line ended, since a narrow page or column may have cut a value there.
type wrap struct {
	line string
	// The line's records are from start to before end.
	start, end int
	// digits is the length of the last run of hexadecimal digits in it, and labelled says that words stood before that.
	digits   int
	labelled bool
	// promised says that the file has announced SHA-256 hashes, and has not given a whole one since.
	promised bool
}

var (
	// cutName matches a line, or a column of it, that stops inside a name.
	cutName = regexp.MustCompile(`\.\S*\w[-‐]($|\s\s|\t)|(\[\.\]|\w\[|:\]?//\]?)$`)
	// In prose, so does one that stops at a hyphen or at a name's second dot, or inside a path or a query.
	cutInProse = regexp.MustCompile(`(\w[-‐]|^[\w-]+\.[\w.-]+\.|/.*[_=&?])$`)
	// restOfURL matches the start of a line that goes on with a path, and fileName one that may go on with a folder's.
	restOfURL = regexp.MustCompile(`^[\w%-]*(=|[a-z\d]/[\w%-]+[/.?]|\.(php|aspx?|html?)\b)`)
	fileName  = regexp.MustCompile(`^[\w%-]+\.\w{2,4}\b`)
)

// markWrapped notes the values that may be pieces of one: at the end of the last line, and at the start of this one.
func (r *Reader) markWrapped(line string) {
	before := r.wrap
	r.wrap = wrap{line: line, start: len(r.Records), end: len(r.Records) + len(r.found), promised: before.promised}
	above := r.Records[min(before.start, len(r.Records)):min(before.end, len(r.Records))]
	if r.goesOn(before.line, line) {
		if len(above) > 0 && endsIn(before.line, above[len(above)-1].Key) {
			above[len(above)-1].Facts |= record.Wrapped
		}
		if len(r.found) > 0 && r.found[0].Label == "" && r.found[0].Key.Type != indicator.Malware {
			r.found[0].Facts |= record.Wrapped
		}
	}
	if len(r.found) == 0 && strings.Contains(line, "5") { // as both MD5 and SHA-256 do
		name := vocabulary.Simplify(line)
		r.wrap.promised = !strings.Contains(name, "md5") && (before.promised || strings.Contains(name, "sha256"))
	}
	for i := range r.found {
		if digits := hexDigits(r.found[i].Key); digits > 0 && r.isPieceOfHash(&r.found[i], digits, before) {
			r.found[i].Facts |= record.Wrapped
			if j := slices.IndexFunc(above, func(each record.Record) bool { return hexDigits(each.Key) == 64-digits }); j >= 0 {
				above[j].Facts |= record.Wrapped.If(above[j].Label == "" || vocabulary.Read(above[j].Label).Algorithm != "MD5")
			}
			before.digits = 0
		}
	}
}

// goesOn reports whether the first word of a line may be the rest of a name or a URL on the line above.
func (r *Reader) goesOn(above, line string) bool {
	first, _, _ := strings.Cut(line, " ")
	if above == "" || strings.Contains(first, "://") || strings.ContainsAny(first[:1], "-*#") {
		return false
	}
	tail := above[strings.LastIndexAny(above, " \t")+1:]
	startsWithKey := len(r.found) > 0 && r.found[0].IsKey() && !r.found[0].Facts.Has(record.FileLike)
	if !r.Prose { // In a list, a URL may well end in a hyphen.
		isCut := strings.ContainsAny(tail[len(tail)-1:], "-[]") && cutName.MatchString(tail)
		return strings.HasPrefix(first, "[.]") || isCut && (!strings.Contains(tail, "/") || !startsWithKey)
	}
	endsPath := strings.Contains(tail, "/") && restOfURL.MatchString(first)
	namesFile := strings.HasSuffix(tail, "/") && !startsWithKey && fileName.MatchString(first)
	return strings.HasPrefix(first, "[.]") || cutName.MatchString(above) || cutInProse.MatchString(tail) || endsPath || namesFile
}

// isPieceOfHash reports whether some digits may be a part of a SHA-256 hash, and remembers them for the next line.
func (r *Reader) isPieceOfHash(each *scan.Candidate, digits int, before wrap) bool {
	const half, whole = 32, 64
	algorithm := vocabulary.Read(each.Label).Algorithm
	r.wrap.digits, r.wrap.labelled = digits, each.Label != ""
	r.wrap.promised = (r.wrap.promised || algorithm == "SHA256") && digits != whole && algorithm != "MD5"
	if digits != half {
		return digits < whole && before.digits+digits == whole
	}
	// In a table of prose, the second half stands alone below the first and its file's name.
	isBelowHalf := before.digits == half && before.labelled && !strings.Contains(before.line, "MD5")
	return r.wrap.promised || r.Prose && isBelowHalf && len(r.wrap.line) == half
}

// hexDigits returns the length of a hash, or of a run of digits that falls short of one. It is zero for any other value.
func hexDigits(key indicator.Key) int {
	digits := key.Value[strings.IndexByte(key.Value, ':')+1:]
	if key.Type == indicator.Malware || key.Type == "" && strings.Trim(digits, "0123456789abcdefABCDEF") == "" {
		return len(digits)
	}
	return 0
}

// endsIn reports whether the last word of a line is the key, as far as its end shows.
func endsIn(line string, key indicator.Key) bool {
	plain, _ := indicator.Refang(strings.TrimSuffix(strings.TrimSuffix(line[strings.LastIndexAny(line, " \t")+1:], "[.]"), "["))
	return strings.HasSuffix(strings.ToLower(plain), strings.ToLower(key.Value[len(key.Value)*3/4:]))
}
