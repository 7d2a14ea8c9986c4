package intake

import (
	"slices"
	"strings"
	"unicode/utf8"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/knowngood"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/intake/vocabulary"
)

const (
	aHash = "d41d8cd98f00b204e9800998ecf8427f"
	aSTIX = `{"type":"indicator","spec_version":"2.1","id":"indicator--1","pattern_type":"stix",`
)

// Rules are tried in order. The first that holds a value, and is not released, decides. A value that none holds becomes a key.
var Rules = []Rule{
	{
		ID: "secret_in_url", Reason: Credentials, Why: "is a URL with a password, a token as its user, or a secret in its query",
		when: isKind("url"), value: byKey(record.HasCredentials),
		Takes:  of("ftp://bob:hunter2@example.net/a", "https://ghp_0123456789abcdef@example.net/a", "https://example.net/?access_token=a1"),
		Leaves: of("https://bank.example.com@example.net/a", "https://example.net/?id=7&password="),
	},
	{
		ID: "mail_address_in_url", Reason: Personal, Why: "is a URL that holds an e-mail address",
		when: isKind("url"), value: byKey(record.HasMailAddress),
		Takes:  of("https://a.example/?u=ann%40example.com", "https://a.example/#ann@example.com", "https://a.example/#YW5uQGV4YW1wbGUuY29t"),
		Leaves: of("https://example.net/logo@2x.png", "https://example.net/@ann.example"),
	},
	{
		ID: notUTF8, Reason: BadValue, Why: "holds bytes that are not UTF-8",
		when:  hasFact(record.NearMiss),
		value: byKey(func(key indicator.Key) bool { return strings.ContainsRune(key.Value, utf8.RuneError) }),
		Takes: of("b\xfccher.example"), Leaves: of("bücher.example", "192.0.2.1 R\xfcckkanal"),
	},
	{
		ID: "allowlist_file", Reason: Benign, Why: "stands in a file or folder that is named like false-positives or allowlist",
		when:   func(s *subject) bool { return s.part.isAllowlist && !s.has(record.NearMiss) },
		Takes:  of("==> false-positives.txt\n192.0.2.1", "==> allowlist/cdn.txt\n192.0.2.0/24", "==> benign_domains.txt\n*.a.example"),
		Leaves: of("==> blocklist.txt\n192.0.2.1", "==> legitimate-looking-lures.txt\na.example"),
	},
	{
		ID: "other_kind", Reason: Unsupported, Why: "is of a kind that the service has no key for",
		when:  hasFact(record.OtherKind),
		Takes: of("ann@example.com", "*.example.com", "type,value\nmutex,a.example.com"), Leaves: of("type,value\nhostname,a.example.com"),
	},
	{
		ID: "withdrawn", Reason: Withdrawn, Why: "is revoked, deleted, inactive or superseded",
		when: func(s *subject) bool { return s.has(record.Withdrawn) || s.isCalledWithdrawn() },
		Takes: of("value,status\n192.0.2.1,revoked", "value,is_active\n192.0.2.1,0",
			aSTIX+`"revoked":true,"pattern":"[url:value='a.example']"}`),
		Leaves: of("value,revoked\n192.0.2.1,false"),
	},
	{
		ID: "struck_out", Reason: Withdrawn, Why: "is struck out",
		when:  hasFact(record.StruckOut),
		Takes: of("- ~~192.0.2.1~~", "| IP | Note |\n|-|-|\n| ~~192.0.2.1~~ | old |"), Leaves: of("https://example.net/~ann/~a"),
	},
	{
		ID: "allowed", Reason: Benign, Why: "is allowed by a filter's rule, or by a flag such as false_positive",
		when: hasFact(record.Allowed),
		Takes: of("@@||a.example^", "||a.example^$badfilter", "a.example CNAME rpz-passthru.", "server=/a.example/#",
			"value,false_positive\n192.0.2.1,yes"),
		Leaves: of("||a.example^", "a.example CNAME .", "value,false_positive\n192.0.2.1,no"),
	},
	{
		ID: "called_harmless", Reason: Benign, Why: "is called harmless by its label, remark, tag or heading",
		when: (*subject).isCalledHarmless,
		Takes: of("192.0.2.1 (trusted)", "192.0.2.1 # do not block", "Legitimate files\nMD5\n"+aHash, "value,note\n192.0.2.1,do not block",
			"MD5: "+aHash+"\nNote: not malicious", "Traffic to legitimate domains:\na.example"),
		Leaves: of("a.example (legitimate site, compromised)", "a.example (poses as a legitimate bank)", aHash+" clean.exe"),
	},
	{
		ID: clearedElsewhere, Reason: Benign, Why: "is called harmless on another line, or in another file of the same block",
		Takes: of("192.0.2.0/24 (benign)\n192.0.2.1"), Leaves: of("192.0.2.0/24 (benign)\n198.51.100.1"),
	},
	{
		ID: "fingerprint", Reason: Unsupported, Why: "is no file's hash, but that of a certificate, a key or the like",
		// A serial number has any length, and so may be a near miss.
		when:  func(s *subject) bool { return (s.isHash() || s.has(record.NearMiss)) && s.isCalledFingerprint() },
		value: byKey(func(key indicator.Key) bool { return key.Type != "" || !strings.Contains(key.Value, ".") }),
		Takes: of("imphash: "+aHash, "Certificates\n"+aHash, "Bot token: "+aHash, "==> ja3.txt\n"+aHash,
			"value,category\n"+aHash+",Signing certificates"),
		Leaves: of(aHash+" loader with a stolen certificate", "==> cert-ua.txt\n"+aHash, "Certificates\nFile MD5: "+aHash),
	},
	{
		ID: "victim", Reason: Doubtful, Why: "is given as a victim's, a target's or a bystander's",
		when:   func(s *subject) bool { return s.has(record.OfVictim) || s.isCalledVictim() },
		Takes:  of("Victim machines\n192.0.2.1", "Domains to DDoS\nshop.example[.]com", "Nameserver: ns1.example.net"),
		Leaves: of("Domains used in targeted attacks\na.example", "C2 for the second victim: 192.0.2.1"),
	},
	{
		ID: "near_miss", Reason: BadValue, Why: "was plainly meant as a key, but is not valid",
		when: func(s *subject) bool {
			mayBeVersion := s.has(record.InSentence|record.InTitle) && !s.has(record.InProse) // It must not refuse a list.
			return s.has(record.NearMiss) && !mayBeVersion
		},
		Takes: of("192.0.2.300", aHash[1:], "type,value\nip,a.example"), Leaves: of("192.0.2.1\nIt runs on 10.0.19041.1 and later."),
	},
	{
		ID: "cited", Reason: Reference, Why: "is given as a link to something about the threat",
		when:   func(s *subject) bool { return s.has(record.Cited) || s.isCalledReference() },
		Takes:  of("References\nhttps://example.org/a", "Source: https://example.org/a", "type,value\nlink,https://example.org/a"),
		Leaves: of("References\nhxxps://example[.]net/a", "Download link: https://example.net/a"),
	},
	{
		ID: "lookup_link", Reason: Reference, Why: "is a link to a sandbox run, a lookup or a database",
		when:  func(s *subject) bool { return s.kind == "url" && s.isPlain() },
		value: byKey(func(key indicator.Key) bool { return !key.Host().Whole && key.Host().IsLookupSite() }),
		Takes: of("https://www.virustotal.com/gui/file/" + aHash), Leaves: of("https://virustotal.example/gui"),
	},
	{
		ID: "article_link", Reason: Reference, Why: "is one of few plain links among other values, and reads like an article's",
		when: func(s *subject) bool {
			return s.kind == "url" && s.isPlain() && s.part.hasFewLinks && !s.has(record.InTable|record.InSentence) && !s.isAnnounced()
		},
		value: byKey(vocabulary.IsArticle),
		Takes: of("https://example.org/blog/loader\n" + aHash), Leaves: of("Payload URL: https://example.net/blog/a.php\n" + aHash),
	},
	{
		ID: "flag_off", Reason: NotForDetection, Why: "has to_ids or a like flag set to false",
		when:  func(s *subject) bool { return s.has(record.FlagOff) && s.part.FlagSet && s.kind != "cve" },
		Takes: of("value,to_ids\n192.0.2.1,1\n192.0.2.2,0"), Leaves: of("value,to_ids\n192.0.2.1,1\nCVE-2021-44228,0"),
	},
	{
		ID: "wrapped_link", Reason: Doubtful, Why: "is a gateway's wrapper, and not the link inside it",
		when: isKind("url"), value: byKey(vocabulary.IsWrappedLink),
		Takes: of("https://urldefense.com/v3/__https://a.example__;!!x"), Leaves: of("https://urldefense.example/v3/a"),
	},
	{
		ID: "mail_header", Reason: Doubtful, Why: "stands in a pasted mail header, which names the servers that carried the mail",
		when:  hasFact(record.InMailHeader),
		Takes: of("Received: from a[.]example (b [192.0.2[.]7])"), Leaves: of("Sender IP: 192.0.2[.]7"),
	},
	{
		ID: "wrapped", Reason: Doubtful, Why: "may be only a piece of a value that wraps over two lines",
		when:   hasFact(record.Wrapped),
		Takes:  of("SHA-256: "+aHash+"\n"+aHash, "==> prose\nIt contacts login.secure-\nupdate[.]example daily."),
		Leaves: of("MD5: " + aHash + "\n" + aHash),
	},
	{
		ID: "file_name", Reason: Doubtful, Why: "is likely the name of a file or an app",
		when: func(s *subject) bool { return s.has(record.FileLike) || s.isCalledFileName() },
		value: func(s *subject, key indicator.Key) bool {
			canBeDomain := key.Kind() == "domain" && !strings.Contains(key.Value, "_") && indicator.HasKnownRoot(key.Value)
			return !canBeDomain || !s.standsAmongDomains()
		},
		Takes: of("update.zip", "com.example.app", "File name: report.one"), Leaves: of("update[.]zip", "Domain: update.zip"),
	},
	{
		ID: "odd_shape", Reason: Doubtful, Why: "has a placeholder, a mistyped mark or a piece of code in it, or stands inside other text",
		when:   func(s *subject) bool { return s.has(record.Odd) || s.kind == "url" },
		value:  func(s *subject, key indicator.Key) bool { return s.has(record.Odd) || vocabulary.IsFromCode(key) },
		Takes:  of("example[,]com", "https://a.example/<id>/a", "bad。example。net", "bad dot example dot net", `https://a.example/a\b.exe`),
		Leaves: of("example[.]com", "https://example.net/a(1).zip"),
	},
	{
		ID: "aside", Reason: Doubtful, Why: "stands beside the indicators: in another column, a title, free text, a rule or a link's target",
		when: func(s *subject) bool {
			return s.has(record.Aside|record.InTitle) || s.has(record.LinkTarget) && !s.has(record.Defanged)
		},
		Takes:  of("ip,seen at\n192.0.2.1,a.example", "192.0.2.1\nrule a {\n$s = \"a.example\"\n}", "[a[.]example](https://example.org/a)"),
		Leaves: of("ip,domain\n192.0.2.1,a.example"),
	},
	{
		ID: "in_sentence", Reason: Doubtful, Why: "stands in a sentence, and nothing says that it is an indicator",
		when: func(s *subject) bool {
			if !s.has(record.InProse) {
				return s.has(record.InSentence)
			}
			// Prose puts a signature or a wrapped link on a line of its own too, but no bare address.
			isEntry := !s.has(record.InSentence) && (s.isAnnounced() || s.isAddress() && s.Label == "")
			return s.isPlain() && !isEntry
		},
		Takes:  of("192.0.2.1\nIt first asks www.example.org for the time.", "==> prose\nwww.example.org"),
		Leaves: of("C2: a.example", "==> prose\nIt then contacts a[.]example for tasks."),
	},
	{
		ID: "real_entry", Reason: Doubtful, Why: "is given a real address by a hosts file or a DNS filter, and so is not blocked",
		when:  hasFact(record.Resolves),
		Takes: of("0.0.0.0 a.example\n192.0.2.1 b.example", "address=/a.example/192.0.2.1"), Leaves: of("address=/a.example/0.0.0.0"),
	},
	{
		ID: "condition", Reason: Doubtful, Why: "is only one of several conditions, or is matched only in part",
		when:   hasFact(record.Conditional),
		Takes:  of(aSTIX + `"pattern":"[process:image_ref.hashes.MD5='` + aHash + `' AND process:command_line MATCHES '-url']"}`),
		Leaves: of(aSTIX + `"pattern":"[file:hashes.MD5='` + aHash + `' AND file:size=7]"}`),
	},
	{
		ID: "unknown_type", Reason: Doubtful, Why: "has a type that the reader does not know",
		when:  hasFact(record.UnknownType),
		Takes: of("type,value\nip,192.0.2.1\nip,192.0.2.2\nwidget,a.example"), Leaves: of("type,value\nip,192.0.2.1\nC2,a.example"),
	},
	{
		ID: "plain_among_defanged", Reason: Doubtful, Why: "is not defanged, though most names in its file are",
		when: func(s *subject) bool {
			isOutnumbered := s.kind == "url" && s.part.isMostlyDefanged || s.kind == "domain" && s.part.isNearlyAllDefanged
			return isOutnumbered && s.isPlain() && !s.has(record.InTable) && !s.isSingledOut()
		},
		Takes:  of("a[.]example\nb[.]example\nc[.]example\n\nEarlier:\nhttps://example.org/a"),
		Leaves: of("a[.]example\nb.example", "a[.]example\nb[.]example\nc[.]example\nC2: d.example"),
	},
	{
		ID: "unclear_expiry", Reason: Doubtful, Why: "has an expiry that is unreadable or ambiguous; write dates as 2025-03-31",
		when:  hasFact(record.UnclearDate),
		Takes: of("value,expires\n192.0.2.1,01/02/2099"), Leaves: of("value,expires\n192.0.2.1,31/01/2099", "value,expires\n192.0.2.1,never"),
	},
	{
		ID: "unflagged", Reason: Unflagged, Why: "stands in a file that has to_ids or a like flag, and never sets it to true",
		when:  func(s *subject) bool { return s.part.HasFlag && !s.part.FlagSet },
		Takes: of("value,to_ids\n192.0.2.1,0"), Leaves: of("value,to_ids\n192.0.2.1,1", "value,to_ids\n192.0.2.1,"),
	},
	{
		ID: "expired", Reason: Expired, Why: "has expired",
		when:  func(s *subject) bool { return !s.ValidUntil.IsZero() && !s.judge.now.Before(s.ValidUntil) },
		Takes: of("value,valid_until\n192.0.2.1,2020-01-31"), Leaves: of("value,valid_until\n192.0.2.1,2099-01-31"),
	},
	{
		ID: "low_confidence", Reason: LowConfidence, Why: "is rated below min_confidence",
		when:  func(s *subject) bool { return s.Rated && int(s.Confidence) < s.judge.MinConfidence },
		Takes: of("value,confidence\n192.0.2.1,10", "value,confidence\n192.0.2.1,low"), Leaves: of("value,confidence\n192.0.2.1,90\n192.0.2.2,"),
	},
	{
		ID: ownKnownGood, Reason: KnownGood, Why: "is on the provider's known_good or known_good_files",
		when:  func(s *subject) bool { return s.kind != "" },
		value: func(s *subject, key indicator.Key) bool { return s.knownGood(key) == knowngood.Own },
		Takes: of("ours.example"), Leaves: of("theirs.example"),
	},
	{
		ID: "private", Reason: Private, Why: "is a private, link-local or multicast address or an internal name, or a URL on one",
		when: func(s *subject) bool { return s.isNamed() || s.isAddress() }, value: byKey(indicator.Key.IsPrivate),
		Takes:  of("10.1.2.3", "239.255.255.250", "dc01.corp", "http://192.168.1.5/a", "LDAP://rootDSE"),
		Leaves: of("192.0.2.1", "198.18.0.1", "a.example"),
	},
	{
		ID: "well_known", Reason: KnownGood, Why: "is on the built-in known-good list",
		when:  func(s *subject) bool { return s.kind != "" },
		value: func(s *subject, key indicator.Key) bool { return s.knownGood(key) == knowngood.BuiltIn },
		Takes: of("8.8.8.8", "drive.google.com", "api.ipify.org"), Leaves: of("https://drive.google.com/file/d/x", "a.blogspot.com"),
	},
	{
		ID: AddressBlock, Reason: Unsupported, Why: "is a block or range of addresses, which only a blocklist can take",
		when: hasFact(record.Block),
		Takes: of("192.0.2.0/24", "192.0.2.1 - 192.0.2.50", "2001:db8::1-2001:db8::4", "2001:db8::1 to 2001:db8::4",
			"start_ip,end_ip\n192.0.2.1,192.0.2.9"),
		Leaves: of("192.0.2.1/32", "192.0.2.1 - 198.51.100.1", "192.0.2.1, 192.0.2.9"),
	},
	{
		ID: "no_key", Reason: Unsupported, Why: "cannot be a key, whatever is released",
		when:  isKind(""),
		Takes: of("==> released\nloader.exe"), Leaves: of("==> released\nupdate.zip"),
	},
}

func of(examples ...string) []string { return examples }

func hasFact(facts record.Facts) func(*subject) bool {
	return func(s *subject) bool { return s.has(facts) }
}

func isKind(kinds ...string) func(*subject) bool {
	return func(s *subject) bool { return slices.Contains(kinds, s.kind) }
}

func byKey(test func(indicator.Key) bool) func(*subject, indicator.Key) bool {
	return func(_ *subject, key indicator.Key) bool { return test(key) }
}
