package phrase

import (
	"regexp"
	"slices"
	"strings"
)

const harmlessWords = `(benign|legit(imate)?|clean|harmless|(not|non)[ -]?malicious|false[ _-]?positives?|known[ _-]?good|` +
	`(allow|white)[ _-]?list(ed)?|excluded (indicator|ioc)s?)`

var (
	// harmless matches a verdict at the start, perhaps after a file's name, or in a clause of its own at the end.
	harmless = regexp.MustCompile(`(?i)^\W*(\S+\.\w{2,4}\W+)?((known|likely|confirmed|abused|other|signed) )?` + harmlessWords +
		`([^\w.-]|\.\W|\.?$)|` +
		`([(\[,;:–]| -) *` + harmlessWords + `( (file|binary|executable|application|software|tool|service|domain|site)s?)?\W*$`)
	// harmlessAside matches a later clause such as "(legitimate service abused for lookups)".
	harmlessAside = regexp.MustCompile(`(?i)[(,;] *(benign|legit(imate)?)( [\w.-]+){1,3} (ab)?used\b`)
	// denial matches a clause that clears its value, whatever else is said of it.
	denial = regexp.MustCompile(`(?i)(^|[(\[,;:.–—]| -)\W*(not (inherently |itself )?malicious|not (an )?(ioc|indicator)s?|` +
		`(do not|don't|never) block)\b( unless| until)?`)
	// harmlessSigns spare most text the regular expression.
	harmlessSigns = strings.Fields("benign legit clean harmless malicious false good list block exclu not")
	// As in "legitimate site, compromised to serve the loader".
	harmfulAnyway = regexp.MustCompile(`(?i)compromis|hack|hijack|trojan|backdoored|patched|modified|look(s|ing|.?alike)|` +
		`hosting|serv(es|ing)|redirect|phish|(,|\(|and|was|been) ?infected|infected (site|website|file|by|with)|` +
		`(bundled|packed) with|inject|previously|formerly|with (an? )?(malware|malicious|payload|embedded|added)|` +
		`\b(but|c2|up|containing)\b`)
	harmlessFile = regexp.MustCompile(`(?i) (legitimate|benign|clean)( [\w-]+){0,3}( \S+\.\w+)?( (md5|sha\S*|hash))*$`)
	pretends     = regexp.MustCompile(`(?i)masquerad|mimic|imitat|disguis|pos(es|ing)|impersonat|replac|overwrit|fake|` +
		`(legitimate|benign|clean) .*(load|drop|malicious)`)
	linkingVerb = regexp.MustCompile(`^(is|are) (an? |the )?`)

	// clauseEnd is where a phrase has named its subject, and goes on to say more about it.
	clauseEnd  = regexp.MustCompile(`(?i)[(\[,;:]| [-–] | (of|for|with|in|on|by|from|to|at|as|via|using|and) `)
	endsInFile = regexp.MustCompile(`\w\.[a-zA-Z]\w*\W*$`)
	// responseTeam matches a name such as US-CERT, unless one of certificateSigns stands with it.
	responseTeam     = regexp.MustCompile(`\b([A-Z]{2,3}-|ICS )CERT\W*$`)
	certificateSigns = strings.Fields("ssl tls ca- apk")
	// usesThing matches what a file does with a certificate or the like.
	usesThing     = regexp.MustCompile(`(?i)\b(us|dropp?|creat|steal|contain|install|add|check|embed|abus|spoof)(e?s|ing)\b|\bhas\b`)
	notFileSigns  = strings.Fields("hash cert print ja3 ja4 jarm hassh 509 serial mutex key tls ssl section signer")
	notFileThings = strings.Fields("imphash importhash authentihash pehash vhash cdhash richhash ja3 ja3s ja4 jarm hassh " +
		"certificate cert x509 thumbprint fingerprint serial mutex " +
		"aeskey rc4key xorkey rsakey apikey encryptionkey decryptionkey publickey privatekey")
	// hashedThings are no files if the name of a hash follows, as in "TLS SHA-256".
	hashedThings = strings.Fields("tls ssl section signer banner favicon")
	// A phrase that ends in one of these is about the word before it, as "Certificate details" is.
	aboutWords = strings.Fields("information info details")
)

// SaysHarmless reports whether a remark calls its value benign, and does not take that back.
func SaysHarmless(remark string) bool {
	start := remark[:min(len(remark), maxLabelSize)]
	if !containsAny(start, harmlessSigns) {
		return false
	}
	if clause := denial.FindStringSubmatch(start); clause != nil {
		isConditional := clause[len(clause)-1] != ""
		return !isConditional
	}
	if at := harmlessAside.FindStringIndex(start); at != nil && !slices.ContainsFunc(splitWords(start[:at[0]]), isThreat) {
		return !harmfulAnyway.MatchString(start)
	}
	return harmless.MatchString(start) && !harmfulAnyway.MatchString(start)
}

func isHashName(word string) bool { return vocabulary[word]&Hash != 0 }

func isThreat(word string) bool { return vocabulary[word]&Threat != 0 }

// namesHarmlessFile reports whether the words before a hash end like "the legitimate updater a.exe (MD5".
func namesHarmlessFile(before []word) bool {
	const maxWords = 14
	var sentence strings.Builder
	for _, w := range before[max(len(before)-maxWords, 0):] {
		sentence.WriteString(" " + w.text)
	}
	text := sentence.String()
	return harmlessFile.MatchString(text) && !harmfulAnyway.MatchString(text) && !pretends.MatchString(text)
}

// isCalledHarmless reports whether the rest of a sentence is like "is a legitimate service".
func isCalledHarmless(rest string) bool {
	verb := linkingVerb.FindString(rest)
	return verb != "" && SaysHarmless(rest[len(verb):])
}

// SaysNotFile reports whether a label or remark is about digits that only look like a file's hash.
// Its subject decides: "C2 certificate (SHA-1)" is about a certificate, and "loader with a stolen certificate" about a loader.
func SaysNotFile(text string) bool {
	if len(text) > maxLabelSize || !containsAny(text, notFileSigns) {
		return false
	}
	for _, clause := range clauseEnd.Split(text, -1) {
		if endsInFile.MatchString(clause) || usesThing.MatchString(clause) ||
			responseTeam.MatchString(clause) && !containsAny(clause, certificateSigns) {
			return false
		}
		words := splitWords(clause)
		for i, word := range slices.Backward(words) {
			before := strings.Join(words[max(i-1, 0):i], "")
			switch {
			case isNotFileThing(word), isNotFileThing(before + word):
				return !strings.HasPrefix(before+word, "filefingerprint")
			case slices.Contains(hashedThings, word) && slices.ContainsFunc(words[i+1:], isHashName),
				word == "sections" && (before == "" || before == "pe"):
				return true
			case vocabulary[word]&(Hash|Filler) == 0 && !isDigits(word) && !slices.Contains(aboutWords, word):
				return false
			}
		}
	}
	return false
}

func isNotFileThing(word string) bool {
	return slices.Contains(notFileThings, word) || slices.Contains(notFileThings, strings.TrimSuffix(word, "s")) ||
		slices.Contains(notFileThings, strings.TrimSuffix(word, "es"))
}

func containsAny(text string, signs []string) bool {
	lower := strings.ToLower(text)
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(lower, sign) })
}
