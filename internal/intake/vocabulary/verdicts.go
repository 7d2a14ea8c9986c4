package vocabulary

import (
	"regexp"
	"slices"
	"strings"
)

const (
	// A plain verdict counts whatever follows it. A weak one has other meanings too, as in "Safe Browsing".
	plainVerdict = `benign|legit(imate)?|false[ _-]?positives?|known[ _-]?good|(allow|white|safe)[ _-]?list(ed|s)?|clean|harmless|goodware`
	weakVerdict  = `allow(ed)?|permit(ted)?|accept|no[ _]action|safe|trusted|good|fp|excluded|exclusions?|exceptions`
)

var (
	// clauseStart is where a verdict may start: also after a file's name, a tag's namespace, or "traffic to".
	clauseStart = regexp.MustCompile(`[(\[,;:=|\n–—]|\s-+\s|\.\s|^\S+\.\w{2,4}\s|(?i:(traffic|connections?|requests?) to )`)
	// harmlessClause captures what follows a weak verdict.
	harmlessClause = regexp.MustCompile(`(?i)^\W*(?:(?:this|these|it|the following(?: \w+)?|is|are|an?|the|known|likely|probably|` +
		`confirmed|abused|other|signed) )*(?:(?:` + plainVerdict + `)(?:[^\w.-]|\.?$)|(?:` + weakVerdict + `)(?P<rest>\W*| .*)$)`)
	// A denial clears its value whatever else is said of it.
	denial = regexp.MustCompile(`(?i)\b((not|non|no longer)[ _-]?(inherently |itself |considered |necessarily )?malicious|` +
		`not (an )?(ioc|indicator)s?|(do not|don['’]?t|never|not be|not to) block(ed)?)\b`)
	// A legitimate site or file that was tampered with is an indicator.
	tampered = regexp.MustCompile(`(?i)compromis|hack|hijack|trojan|backdoored|infected|patched|modified|bundled|look(s|ing|.?alike)|` +
		`^false-positive:(risk|confirmed="?false)`)
	harmlessName = regexp.MustCompile(`(?i)(^|[^a-z])(false.?positive|known.?good|(allow|white|safe).?list|do.?not.?block)`)
	// filteredName matches the name of a list from which the harmless values were taken out.
	filteredName  = regexp.MustCompile(`(?i)(^|[^a-z])(no|not|without|after|minus).(false|known|allow|white|safe)`)
	harmlessSigns = strings.Fields("benign legit clean harmless malicious false good list block exc not allow permit accept action " +
		"safe trusted fp")

	// victimPhrase matches a heading about those who are attacked, even if it names the threat too.
	victimPhrase = regexp.MustCompile(`(?i)^\W*(\w+ )?(targets?|victims?)( (of|in) .*|\W*)$|\b(targeted|attacked|monitored) by\b|` +
		`^\W*((list of )?attacked |targeted .*\b((web)?sites|apps|banks|organi[sz]ations|companies|entities)\b)`)
	victimSigns  = strings.Fields("target victim attacked monitored")
	responseTeam = regexp.MustCompile(`(?i)^\w*[ -]?cert$`)

	withdrawnWords = strings.Fields("revoked deleted withdrawn superseded retracted inactive disabled deprecated expired")
	withdrawnTag   = regexp.MustCompile(`(?im)(^|[,;|])\s*(` + strings.Join(withdrawnWords, "|") + `)(\s*($|[,;|(])| [\d-])`)

	// subjectEnd is where a phrase has named its subject, and goes on to say more about it.
	subjectEnd = regexp.MustCompile(`(?i)[(\[,;:]| [-–] | (of|for|with|in|on|by|from|to|at|as|via|using|and) `)
	// aboutFile matches a file's name, what a file does with a certificate or the like, and a response team such as US-CERT.
	aboutFile = regexp.MustCompile(`\w\.[a-zA-Z]\w*\W*$|\b([A-Z]{2}-|ICS[ -])CERT\W*$|` +
		`(?i:\b(us|dropp?|creat|steal|contain|install|add|check|embed|abus|spoof)(e?s|ing)\b|\bhas\b|file fingerprint)`)
	notFileSigns     = strings.Fields("hash cert print ja3 ja4 jarm hassh 509 serial mutex key tls ssl section signer icon banner cn=")
	certificateField = regexp.MustCompile(`(?i)^\W*(subject|issuer)\W.*\bCN=`)
	// fingerprintName leaves out "cert", which in a file's name is more often a response team.
	fingerprintName = regexp.MustCompile(`(?i)(^|[^a-z])(certs|certificate(s|\.\w+$)|(thumbprint|ja3|jarm|hassh|imphash)(e?s)?)([^a-z]|$)`)
)

// SaysHarmless reports whether a label, a remark, a heading or a tag calls its value benign.
func SaysHarmless(text string) bool {
	if text = text[:min(len(text), MaxLabelSize)]; !ContainsAny(text, harmlessSigns) {
		return false
	}
	return denial.MatchString(text) || slices.ContainsFunc(clauseStart.Split(text, -1), isVerdict) && !tampered.MatchString(text)
}

// isVerdict takes a weak verdict only alone or before a type, as in "Trusted IPs".
func isVerdict(clause string) bool {
	match := harmlessClause.FindStringSubmatch(clause)
	return match != nil && Read(match[harmlessClause.SubexpIndex("rest")]).IsOnlyType()
}

// SaysVictim reports whether a heading or a remark is about those who are attacked.
func SaysVictim(text string, meaning Meaning) bool {
	namesThem := meaning.Has(Victim) && (meaning.Has(Types) || meaning.Unknown == 0) && !meaning.Has(Threat)
	return meaning.Words <= 2*MaxHeadingWords && (namesThem || ContainsAny(text, victimSigns) && victimPhrase.MatchString(text))
}

// NamesTeam reports whether a tag is like "AcmeCERT", which is more often who reported a hash than a certificate.
func NamesTeam(tag string) bool {
	return responseTeam.MatchString(tag) && (len(tag) == len("cert") || Read(tag).Unknown > 0)
}

// NamesHarmless reports whether the name of a file or folder is like "false-positives" or "allowlist".
func NamesHarmless(name string) bool {
	stem, _, _ := strings.Cut(name, ".")
	words := strings.Trim(strings.Join(Split(stem), " "), "0123456789 ")
	isVerdict := Read(words).Unknown == 1 && SaysHarmless(words) // as "benign_hashes" is
	return isVerdict || harmlessName.MatchString(name) && !filteredName.MatchString(name)
}

// NamesFingerprints reports whether the name of a file speaks of certificates or the like.
func NamesFingerprints(name string) bool { return fingerprintName.MatchString(name) }

// SaysWithdrawn reports whether one of the tags is like "revoked".
func SaysWithdrawn(tags string) bool {
	return ContainsAny(tags, withdrawnWords) && withdrawnTag.MatchString(tags)
}

// SaysNotFile reports whether a label or remark is about digits that only look like a file's hash.
// Its subject decides: "C2 certificate (SHA-1)" is about a certificate, and "loader with a stolen certificate" about a loader.
func SaysNotFile(text string) bool {
	if len(text) > MaxLabelSize || !ContainsAny(text, notFileSigns) {
		return false
	}
	if certificateField.MatchString(text) {
		return true
	}
	for _, clause := range subjectEnd.Split(text, -1) {
		if aboutFile.MatchString(clause) {
			return false
		}
		words := Split(clause)
		for i, word := range slices.Backward(words) {
			switch {
			case notFiles[word], i > 0 && notFiles[words[i-1]+word], hashedThings[word] && i+1 < len(words),
				word == "sections" && (i == 0 || words[i-1] == "pe"):
				return true
			case topics[word]&(Hash|Filler) == 0 && strings.Trim(word, "0123456789") != "" && !aboutWords[word]:
				return false
			}
		}
	}
	return false
}

// NamesSecret reports whether a label is like "Bot token", whose digits are no hash.
func NamesSecret(label string) bool {
	words := Split(label[:min(len(label), MaxLabelSize)])
	return len(words) > 0 && secrets[words[len(words)-1]] && !Read(label).Has(File|Threat|Hash)
}

// The spellings of a flag such as to_ids in exports and spreadsheets.
var yes, no = strings.Fields("1 1.0 true t yes y x ✓ ✔ ja wahr oui vrai"), strings.Fields("0 0.0 false f no n nein falsch non faux")

// IsYes reports whether a flag is plainly set.
func IsYes(flag string) bool { return slices.Contains(yes, strings.ToLower(strings.TrimSpace(flag))) }

// IsNo reports whether a flag is plainly not set.
func IsNo(flag string) bool { return slices.Contains(no, strings.ToLower(strings.TrimSpace(flag))) }

// ContainsAny reports whether text has one of the signs, in any letter case. It spares most text a regular expression.
func ContainsAny(text string, signs []string) bool {
	lower := strings.ToLower(text)
	return text != "" && slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(lower, sign) })
}
