package transport

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
)

// The specification says only that a status is a string, so its words have to be read.
var (
	failureWords = regexp.MustCompile(`(?i)(^|[\s_])(` +
		`fail(ed|ure)?|errors?|exception|unsuccessful|partial(ly)?|aborted|unable|(can|could) ?not|` +
		`rejected|refused|denied|forbidden|unauthorized|invalid|bad (gateway|request)|` +
		`unavailable|busy|locked|try again|timeout|timed out|too many|exceeded|` +
		`not(hing)?( was)? (ok|found|stored|saved|accepted|created|added|imported|uploaded)` +
		`)([\s_,:;!]|\.?$|\.\s)`)
	successWords = regexp.MustCompile(
		`(?i)\b(ok|true|done|success(ful(ly)?)?|accepted|created|added|imported|uploaded|linked|deleted|removed)\b`)

	// These hold a word of failure and tell of none.
	zeroCounts   = regexp.MustCompile(`(?i)\b(0|no|without) (\w+ (failed|rejected|refused|invalid)|\w+)|\w+: ?0\b|nothing found`)
	echoedValues = regexp.MustCompile(`\s\S*\w[./]\w\S*`) // such as failed_logins.xml
)

func speaksOfFailure(text string) bool {
	return isErrorStatus(text) || failureWords.MatchString(zeroCounts.ReplaceAllString(echoedValues.ReplaceAllString(text, ""), ""))
}

func speaksOfSuccess(text string) bool {
	return successWords.MatchString(text) && !speaksOfFailure(text)
}

// isErrorStatus takes "502" and "502 Bad Gateway". Before other words the number is a count: a full batch has 500 keys.
func isErrorStatus(text string) bool {
	number, rest, _ := strings.Cut(text, " ")
	status, err := strconv.Atoi(number)
	return err == nil && status >= 400 && status < 600 && (rest == "" || strings.EqualFold(rest, http.StatusText(status)))
}
