package text

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/intake/scan"
	"terraform-provider-threatintel/internal/intake/vocabulary"
)

// timeAndClass may stand between a name and its type in a zone, in either order.
const timeAndClass = `(?:(?:\d\w*|IN)\s+){0,2}`

var (
	// ownNames are those that a hosts file gives the machine itself.
	ownNames = regexp.MustCompile(`^(localhost[46]?(\.localdomain[46]?)?|local|broadcasthost|ip6-\w+|0\.0\.0\.0)$`)

	// dnsRules capture the names, and what becomes of them, in a rule of dnsmasq, of a response policy zone, and of Unbound.
	dnsRules = []*regexp.Regexp{
		regexp.MustCompile(`^(?:address|local)=/(.+)/([^/]*)$`),
		regexp.MustCompile(`^server=/(.+)(/[^/]*)$`),
		regexp.MustCompile(`(?i)^(\S+)\s+` + timeAndClass + `(?:CNAME\s+(\*?\.|rpz-[\w-]+\.?)|A{1,4}\s+(0\.0\.0\.0|127\.0\.0\.1|::1?))(?:;.*)?$`),
		regexp.MustCompile(`^local-zone:\s*"?([^"\s]+)"?\s+(\w+)$`),
		regexp.MustCompile(`^local-data:\s*"(\S+)\s+` + timeAndClass + `A{1,4}\s+(\S+)"$`),
	}
	// passes matches the actions that let a name resolve as usual.
	passes = regexp.MustCompile(`(?i)^/.|^rpz-(passthru|tcp-only)|transparent$|^inform$|^nodefault$`)
	// zoneLine matches the lines of a zone that are about the zone itself.
	zoneLine = regexp.MustCompile(`^\$(TTL|ORIGIN)\s|^(\S+\s+)?` + timeAndClass + `SOA\s+\S+\.\S*\s|^(@\s+)?` + timeAndClass + `NS\s+\S+\.$`)

	domainRule = regexp.MustCompile(`^(@@)?\|\|([^/*^$|]+)\^?\|?(?:\$(.*))?$`)
	// wholeDomain matches the options with which a rule still covers its domain for everyone.
	wholeDomain = regexp.MustCompile(`(?i)^((third-party|3p|all|important|(sub)?document|doc|popup|script|` +
		`xmlhttprequest|websocket|badfilter)(,|$))*$`)
	// An element rule names a harmless site on which something is hidden.
	elementRule = regexp.MustCompile(`^[\w.,~*-]+#[@?$%]*#[^\s#]`)
)

// readFilter reads a line of a hosts file or a DNS filter. Its address is where the names are sent, and no indicator.
func (l *list) readFilter(number int, line, comment string) bool {
	const longestRule = 1 << 20
	if len(line) > longestRule || !strings.ContainsAny(line, " \t=") {
		return false
	}
	fields := strings.Fields(line)
	if addr, err := netip.ParseAddr(fields[0]); len(fields) > 1 && (err == nil || fields[0] == "0") {
		names, isSink := fields[1:], err != nil || addr.IsUnspecified() || addr.IsLoopback()
		switch isOwn := ownNames.MatchString(names[0]); {
		case isOwn && (isSink || len(names) == 1), isSink && (strings.Contains(names[0], ".") || l.Format == "hosts"):
			l.Format = "hosts"
			l.addNames(number, names, comment, 0)
			return true
		case l.Format == "hosts":
			l.addNames(number, fields, comment, record.Resolves)
			return true
		}
		return false
	}
	if !slices.ContainsFunc(fields[:min(len(fields), 4)], isOfDNSRule) {
		return false
	}
	if last := len(fields) - 1; last > 1 && fields[last] == fields[0]+"." { // the older way to write rpz-passthru
		line = fields[0] + " CNAME rpz-passthru."
	}
	for _, rule := range dnsRules {
		if match := rule.FindStringSubmatch(line); match != nil {
			action := strings.Join(match[2:], "")
			target, err := netip.ParseAddr(action)
			isReal := err == nil && !target.IsUnspecified() && !target.IsLoopback()
			facts := record.Allowed.If(passes.MatchString(action)) | record.Resolves.If(isReal)
			l.addNames(number, strings.Split(match[1], "/"), comment, facts)
			return true
		}
	}
	return zoneLine.MatchString(line)
}

// isOfDNSRule spares most lines the regular expressions.
func isOfDNSRule(field string) bool {
	return strings.Contains(field, "=/") || strings.HasPrefix(field, "local-") || field[0] == '$' ||
		len(field) <= len("CNAME") && slices.Contains([]string{"CNAME", "A", "AAAA", "SOA", "NS"}, strings.ToUpper(field))
}

// readAdblock reads a filter rule. Only one that blocks or allows a whole domain names a key.
func (l *list) readAdblock(number int, line string) bool {
	comment := ""
	if strings.HasPrefix(line, "||") || strings.HasPrefix(line, "@@") {
		line, comment = cutRemark(line)
	}
	switch {
	case strings.HasPrefix(line, "[Adblock"), strings.HasPrefix(line, "[uBlock"):
		l.Format = "adblock"
		return true
	// A wiki's table row starts with two bars too.
	case strings.HasPrefix(line, "@@"), strings.HasPrefix(line, "||") && !strings.Contains(line, " ") && !strings.HasSuffix(line, "||"):
		l.Format = "adblock"
	case strings.Count(line, "#") > 1 && elementRule.MatchString(line):
	case l.Format != "adblock", line[0] == '!', line[0] == '#':
		return false
	case !strings.ContainsAny(line, "/*^$|=&?") && !strings.ContainsAny(line[:1], "-_."): // a bare name
		return false
	}
	if match := domainRule.FindStringSubmatch(line); match != nil && wholeDomain.MatchString(match[3]) {
		l.addNames(number, match[2:3], comment, record.Allowed.If(match[1] == "@@" || strings.Contains(strings.ToLower(match[3]), "badfilter")))
	} else {
		rule := record.Refused(line, "is a filter rule that does not block one whole domain", record.OtherKind)
		l.Add(number, scan.Candidate{Value: rule}, record.Context{})
	}
	return true
}

// addNames takes a rule's names. The rule says what they are, so a comment above it only describes them.
func (l *list) addNames(number int, names []string, comment string, facts record.Facts) {
	for _, name := range names {
		for _, each := range scan.Cell(nil, strings.TrimPrefix(name, "."), vocabulary.Meaning{Topics: vocabulary.Host}) {
			if each.Facts |= facts | record.InTable; !ownNames.MatchString(name) {
				l.Add(number, each, record.Context{Name: l.Context().Heading, Remark: record.Brief(comment)})
			}
		}
	}
}
