package transport

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The specification says only that a status is a string, so its words have to be read. There is no end to the ways
// of saying no, so only the ways of saying yes are listed: one word that is not here, and a text proves nothing.

// vocabulary is the words in which one thing may be said.
type vocabulary struct {
	proof  []string // a text needs one of these
	filler []string // and may have these
}

const (
	successWords = "ok okay true done success successful successfully succeeded complete completed finished "
	keyWords     = "a an the this these is are was were has have been in to of key keys report reports reportkey reportkeys " +
		"indicator indicators entry entries item items value values ip url mal vul collection casefile case file "
	answerWords = "status code http result results response data message count total request all and for from with your thanks "
)

func words(proof, filler string) vocabulary {
	return vocabulary{strings.Fields(proof), strings.Fields(filler)}
}

var (
	// written is said of a write that adds something. A queue counts, since the service may store in the background.
	written = words(successWords+"created added inserted imported uploaded attached linked stored saved written processed "+
		"updated accepted received submitted queued",
		keyWords+answerWords+"new into as stix xml json document package bundle object objects observable observables "+
			"attachment attachments upload import link type wanted found s") // s as in report(s)
	removed = words(successWords+"deleted removed unlinked", keyWords+answerWords+"link")
	served  = words(successWords+"found returned no nothing empty",
		keyWords+"data result results row rows record records event events object objects match matches matching more new change changes")

	// alreadyThere has no word for a lock, a revision or a request, so a 409 about one of those is not taken for a duplicate key.
	alreadyThere = words("already exist exists duplicate duplicates duplicated",
		keyWords+"conflict one or more some present added attached imported part holds contains found")
)

var (
	// echoedValues are the keys, names, ids and times that a text may repeat, such as failed_logins.xml.
	echoedValues = regexp.MustCompile(`\w+://\S+|\d{4}-\d\d-\d\dt\S+|[\w-]+(\.[\w-]+)+(/\S*)?|\bcve-[\d-]+|` +
		`\b((md5|sha1|sha256):)?[\da-f][\da-f-]{15,}\b|[\da-f]*:[\da-f]*:[\da-f:]+`)

	// asides take nothing from a success, though their words would.
	asides = regexp.MustCompile(`\b(0|no|without) (\w+ )?` + mishaps + `|\b` + mishaps + `:? ?(0|false|none)\b|\bfor processing\b`)

	// successCodes hold a number that is no count.
	successCodes = regexp.MustCompile(`^((\w+ )?(status|code|result) )?(20[0124]|200 OK|201 Created|202 Accepted)$|^(ok|success) 1$`)

	wordOrNumber = regexp.MustCompile(`-?\d+|\pL+`)
)

const mishaps = `(failed|failures?|errors?|warnings?|rejected|invalid|skipped|duplicates?|timed out)\b`

// read reports whether a text keeps to the vocabulary, and whether it has a word of proof.
// Its numbers must agree and be positive, and be count if that is set: "3 of 5 created" and "0 created" are no success.
func (v vocabulary) read(text string, count int) (known, proves bool) {
	if successCodes.MatchString(text) {
		return true, slices.Contains(v.proof, "ok")
	}
	text = asides.ReplaceAllString(echoedValues.ReplaceAllString(strings.ToLower(text), " "), " ")
	for _, word := range wordOrNumber.FindAllString(text, -1) {
		number, err := strconv.Atoi(word)
		switch {
		case err == nil && number > 0 && (count == 0 || number == count):
			count = number
		case slices.Contains(v.proof, word):
			proves = true
		case !slices.Contains(v.filler, word):
			return false, false
		}
	}
	return true, proves
}

func (v vocabulary) says(text string) bool {
	_, proves := v.read(text, 0)
	return proves
}
