package indicatorfile

import (
	"net/netip"
	"regexp"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/finding"
	"terraform-provider-threatintel/internal/intake/indicatorfile/phrase"
)

var (
	// ownNames are those that a hosts file gives the machine itself.
	ownNames = regexp.MustCompile(`^(localhost[46]?(\.localdomain[46]?)?|local|broadcasthost|ip6-\w+|0\.0\.0\.0)$`)

	dnsmasqRule = regexp.MustCompile(`^(?:address|server|local)=/\.?([^/]+)/([^/]*)$`)

	domainRule = regexp.MustCompile(`^(@@)?\|\|([^/*^$|]+)\^?\|?(?:\$(.*))?$`)
	// wholeDomain matches the options with which a rule still blocks its domain for everyone.
	wholeDomain = regexp.MustCompile(`^((third-party|3p|all|important|document|doc|popup|script|xmlhttprequest|websocket)(,|$))*$`)
	// An element rule names a harmless site on which something is hidden.
	elementRule = regexp.MustCompile(`^[\w.,~*-]+#[@?$%]*#[^\s#]`)

	hostType = phrase.Label{Topics: phrase.Host}
)

// readHosts reads a line of a hosts file, whose address is where the names are sent and no indicator.
func (l *list) readHosts(number int, line string) bool {
	end := strings.IndexAny(line, " \t")
	if end < 0 {
		return false
	}
	addr, err := netip.ParseAddr(line[:end])
	if err != nil && line[:end] != "0" {
		return false
	}
	names := strings.Fields(line[end:])
	isSink := addr.IsUnspecified() || addr.IsLoopback() || err != nil && strings.Contains(names[0], ".")
	switch {
	case ownNames.MatchString(names[0]) && len(names) == 1:
	case isSink && (strings.Contains(names[0], ".") || l.Document.Format == "hosts" || ownNames.MatchString(names[0])):
	case l.Document.Format == "hosts" && err == nil: // a real entry among the blocked ones
		for _, value := range l.Setting.Read(nil, line) {
			value.Context |= finding.Doubtful
			l.Add(number, value)
		}
		return true
	default:
		return false
	}
	l.Document.Format = "hosts"
	l.Standing++ // Even with only its own names it is a hosts file.
	for _, name := range names {
		if !ownNames.MatchString(name) {
			l.addName(number, name, 0)
		}
	}
	return true
}

// readDnsmasq reads a rule that keeps a name from resolving.
func (l *list) readDnsmasq(number int, line string) bool {
	if !strings.Contains(line, "=/") {
		return false
	}
	match := dnsmasqRule.FindStringSubmatch(line)
	if match == nil {
		return false
	}
	var context finding.Context
	if target, err := netip.ParseAddr(match[2]); err == nil && !target.IsUnspecified() && !target.IsLoopback() {
		context = finding.Doubtful // a real entry among the blocked ones
	}
	l.addName(number, match[1], context)
	return true
}

// readAdblock reads a filter rule. Only one that blocks or allows a whole domain gives a key.
func (l *list) readAdblock(number int, line string) bool {
	switch {
	case strings.HasPrefix(line, "[Adblock"), strings.HasPrefix(line, "[uBlock"):
		l.Document.Format = "adblock"
		return true
	case isNetworkRule(line):
		l.Document.Format = "adblock"
	case strings.Count(line, "#") > 1 && elementRule.MatchString(line):
	case l.Document.Format == "adblock" && isPatternRule(line):
	default:
		return false
	}
	switch match := domainRule.FindStringSubmatch(line); {
	case match == nil || !wholeDomain.MatchString(match[3]):
		l.Add(number, phrase.Refuse(line, "is a filter rule that does not block one whole domain", finding.Unsupported))
	case match[1] == "@@":
		l.addName(number, match[2], finding.Benign)
	default:
		l.addName(number, match[2], 0)
	}
	return true
}

// isNetworkRule is false for a wiki's table row, which starts with two bars too.
func isNetworkRule(line string) bool {
	return strings.HasPrefix(line, "@@") || strings.HasPrefix(line, "||") && !strings.Contains(line, " ") && !strings.HasSuffix(line, "||")
}

// isPatternRule tells a rule for part of a URL from the comments and bare names in a file of rules.
func isPatternRule(line string) bool {
	return line[0] != '!' && line[0] != '#' && (strings.ContainsAny(line, "/*^$|=&?") || strings.ContainsAny(line[:1], "-_."))
}

func (l *list) addName(number int, name string, context finding.Context) {
	for _, value := range phrase.Cell(nil, indicator.Trim(name), hostType) {
		value.Context |= context
		l.Add(number, value)
	}
}
