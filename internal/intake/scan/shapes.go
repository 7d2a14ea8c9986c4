package scan

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/record"
)

const (
	isPattern = "is a pattern, not a single value"
	isRounded = "was rounded by a spreadsheet; format the column as text and enter it again"
	isPath    = "is a path, for which the service has no key"
	isRange   = "is a range, not a single address"
)

// refusedShapes tell what a word that is no key was meant to be. The first match counts.
// With no facts it is plain text, and with no reason it keeps that of the key's parser.
var refusedShapes = []struct {
	pattern *regexp.Regexp
	facts   record.Facts
	reason  string
}{
	{regexp.MustCompile(`(?i)^\d([.,]\d+)?E\+\d+$`), record.NearMiss, isRounded},
	// a time, a date or a lone scheme
	{regexp.MustCompile(`^\d+(:\d\d){1,2}([.,]\d+)?Z?$|^\d{4}-\d\d-\d\dT|^\d+\.\d+\.(\d{4,}|[3-9]\d\d)$|^\w+://$`), 0, ""},

	{regexp.MustCompile(`^(\w{16,}|.*\w/.*)(\.\.\.|…)\w*$`), record.OtherKind, "is cut short"},
	{regexp.MustCompile(`^[^/\s]*[^/\s@]@[^/\s]+\.\w+$`), record.OtherKind, "is an e-mail address, for which the service has no key"},
	{regexp.MustCompile(`^(\d+\.){3}\d+[-–][\d.]+$|^[\da-fA-F]+:[\da-fA-F:]*:[\da-fA-F]*-[\da-fA-F]+:[\da-fA-F:]+$`), record.Block, isRange},
	{
		regexp.MustCompile(`^[\da-fA-F]{2}(:[\da-fA-F]{2}){5,}$|^\d+:[\w+/]{8,}:[\w+/]+$`),
		record.OtherKind, "is a kind of fingerprint for which the service has no key",
	},
	// *.example.com and http://<host>/a
	{regexp.MustCompile(`^([\w+]+://)?[^/]*[*{<$%\[].*\.|^\^|^\.\w[\w.-]+$|\.\*$`), record.OtherKind, isPattern},
	{regexp.MustCompile(`(?i)://[{<$%\[]\w+[^\w:]|^[a-z]+://([\w.-]+:\W?port\b|%[sd])`), record.OtherKind, isPattern},
	{regexp.MustCompile(`(?i)^(file|data|about|chrome[\w-]*):|^[~.]*/[^/\s]|\\[\w{]`), record.OtherKind, isPath},

	// CVE-2021-1, 192.0.2.300, 2001:db8::g, a..example.com and htps://example.com
	{regexp.MustCompile(`(?i)^CVE[\p{Pd}_]?\d[\p{Pd}\dx_]*$`), record.NearMiss, ""},
	{regexp.MustCompile(`^\d{1,3}(\.(\d{1,4}|[xX]{1,3})){2,4}[a-zA-Z]?(:\d+)?(/\d*)?$|^(\d{1,3}\.){3}\w{1,3}$`), record.NearMiss, ""},
	{regexp.MustCompile(`^[\da-fA-F]{1,4}:[\w:]*:[\w:%]*$|^[\w-]+(\.[\w-]+)*\.\.[a-z\d-]+(\.[\w-]+)*$`), record.NearMiss, ""},
	{regexp.MustCompile(`(?i)^[hf][a-z]{1,5}(://|:/\w|//\w)`), record.NearMiss, "is not a valid URL"},

	{regexp.MustCompile(`^[^/]*[\pL\d)_]\.[a-zA-Z][a-zA-Z\d]{1,7}$|^[^/]*\pL.*\.7z$`), record.FileLike, ""},
	// example.com:http, a long number and a wallet
	{regexp.MustCompile(`^[\w-]+(\.[\w-]+)*\.([a-zA-Z]{2,}|\d+[a-zA-Z]+)\W.|://|^\d{9,12}$|^(bc1|[13])[a-zA-Z\d]{25,60}$`), record.Odd, ""},
}

var (
	hexWord = regexp.MustCompile(`^(?i:(?:md5|sha-?\d+):)?(?:0[xX])?([\da-fA-F]{16,})$`)
	notHex  = regexp.MustCompile(`[^\da-fA-F]`)
	// The service writes a hash as 0x and upper case, so a wallet or a transaction shows in its lower case.
	wallet = regexp.MustCompile(`^0x[\dA-F]*[a-f][\da-fA-F]*$`)
	// template matches the placeholders that no feed means as they stand: a name in angle brackets, a range, an ellipsis or [,].
	template = regexp.MustCompile(`[/=?]<[\w-]+>([/&.|_?-]|$)|\[(a-z|A-Z|0-9|,\])|\w\.\.\./`)
	// unfinished matches other placeholders, as in ={host} and =[user name], and AsciiDoc's title of a link.
	unfinished = regexp.MustCompile(`[^/][/=?](<[\w-]*(>([/&.|_?-]|$)|$)|\{[a-zA-Z_]+\}|\[[a-zA-Z][\w'-]{3,}(\]|$)|\.\.\.$)|` +
		`^https?://[^?\[]+\[(["\p{Lu}][^\[\]]*\]?|[\pL\d-]*)$`)

	// These top-level domains end a file's name more often than a host's, and the rare ones do with capitals, as in Installer.app.
	fileEndings, rareFileEndings = strings.Fields("zip mov sh py md so"), strings.Fields("app one cab pl rs run pub ps java")
	// A name that ends in one of these is a domain even if it starts like an app id, as com.account-check.top does.
	commonEndings = strings.Fields("com net org info biz xyz top site online icu club shop vip example")
	appID         = regexp.MustCompile(`^(com|org|net|io)\..+\.\w{3,}$`)
	detectionName = regexp.MustCompile(`^(Trojan|Back[dD]oor|Worm|Virus|Exploit|Ransom|Adware|HackTool|Mal|HEUR|` +
		`System|Android|Linux|OSX|W32|Win(32|64)?|MSIL)\.[A-Z]`)
)

// shapeOfRefused tells the shape of a word that is no key, and perhaps a better reason than the parser's.
func shapeOfRefused(plain string) (record.Facts, string) {
	if len(plain) > indicator.MaxURLLength {
		return record.NearMiss.If(strings.Contains(plain[:16], "://")), ""
	}
	if block, err := indicator.ParseBlock(plain); err == nil && !block.IsSingleIP() {
		return record.Block, ""
	}
	if match := hexWord.FindStringSubmatch(plain); match != nil {
		const shortest, sha224, longest = 24, 56, 68
		if digits := len(match[1]); digits < shortest || digits == sha224 || digits > longest {
			return record.OtherKind, "is not an MD5, SHA-1 or SHA-256 hash, the only kinds that the service takes"
		}
		return record.NearMiss, ""
	}
	// It would be a hash but for a character or two, such as O for 0.
	if slices.Contains([]int{32, 40, 64}, len(plain)) && len(notHex.FindAllString(plain, 3)) < 3 && !strings.ContainsAny(plain, "./") {
		return record.NearMiss, "is not a hexadecimal MD5, SHA-1 or SHA-256 hash"
	}
	for _, shape := range refusedShapes {
		if shape.pattern.MatchString(plain) {
			return shape.facts, shape.reason
		}
	}
	return 0, ""
}

// shapeOfKey tells what else a key could be.
func shapeOfKey(key indicator.Key, plain string, defanged bool) record.Facts {
	switch {
	case key.Type != indicator.URL:
		return record.Odd.If(strings.HasPrefix(plain, "0x") && len(plain) >= len("0x")+40 && wallet.MatchString(plain))
	case mayHoldPlaceholder(plain) && (template.MatchString(key.Value) || unfinished.MatchString(key.Value)):
		return record.Odd
	}
	return record.FileLike.If(!strings.Contains(key.Value, "://") && !isLikelyHost(key, plain, defanged))
}

// mayHoldPlaceholder spares most URLs the regular expressions.
func mayHoldPlaceholder(url string) bool {
	return strings.ContainsAny(url, "<[{") || strings.Contains(url, "...")
}

// isLikelyHost tells a name with no scheme and no given type from the other things that are written with dots.
func isLikelyHost(key indicator.Key, written string, defanged bool) bool {
	host := key.Host().Name
	if host == "" || !indicator.HasKnownRoot(host) {
		return host == "" // an address with a path
	}
	if defanged || host != key.Value || strings.HasPrefix(host, "www.") {
		return true
	}
	dot := strings.LastIndexByte(host, '.')
	registered, ending := host[strings.LastIndexByte(host[:dot], '.')+1:dot], host[dot+1:]
	if slices.Contains(fileEndings, ending) {
		suffix, _ := publicsuffix.PublicSuffix(host)
		return strings.Contains(suffix, ".") // shop.com.py, but not setup.py
	}
	isApp := !slices.Contains(commonEndings, ending) && appID.MatchString(host)
	isProperName := written != strings.ToLower(written) && (slices.Contains(rareFileEndings, ending) || detectionName.MatchString(written))
	return !strings.Contains(registered, "_") && !isApp && !isProperName
}
