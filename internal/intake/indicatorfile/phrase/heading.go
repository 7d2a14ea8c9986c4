package phrase

import (
	"regexp"
	"strings"
)

const (
	// maxHeadingWords is the most words in a heading that says something about the lines below it.
	maxHeadingWords = 5
	// maxCommentHeading is the longest comment that may be such a heading, in bytes.
	maxCommentHeading = 60
)

var (
	// headingMarks matches the start of a heading in Markdown or AsciiDoc, below the title.
	headingMarks = regexp.MustCompile(`^(##+|==+) `)
	labelledText = regexp.MustCompile(`\w: +\S`)
	unfinished   = regexp.MustCompile(` (at|on|in|see|see the|here:?)$`)
	bystanders   = regexp.MustCompile(`(?i)^# *(name ?servers|victims|victim (ips?|hosts?|domains?)):?$`)
	credits      = regexp.MustCompile(`(?i)^\W*(thanks|credits?|references?|see|read|based on|reported by|for more)\b.*:$`)
)

// headingScope is what tells where a heading stops applying.
type headingScope struct {
	// underHeading says that the heading has had its first value, and firstLabel is what stood before that value.
	underHeading bool
	firstLabel   string
	// underComment says that the heading is a comment.
	underComment bool
	// paused is the heading that an empty line has just ended.
	paused Label
	// parent is a heading above this one that may speak against the values of both.
	parent Label
}

// section is a heading in markup that speaks against all its values. It reaches over sentences, empty lines and lower headings.
type section struct {
	Label
	depth int
}

// enter takes any heading. One that plainly announces indicators ends the section too.
func (s *section) enter(heading Label, depth int) {
	announces := heading.Has(Threat) && heading.Words <= maxHeadingWords || !s.Harmless && heading.Has(File|Threat)
	if announces || depth > 0 && depth <= s.depth {
		*s = section{}
	}
	if depth > 0 && s.depth == 0 && (heading.Harmless || heading.NotFile) {
		*s = section{Label{Harmless: heading.Harmless, NotFile: heading.NotFile}, depth}
	}
}

// endBlock takes an empty line, which ends a heading that has had its values.
func (c *Collector) endBlock() {
	if !c.underHeading {
		return
	}
	c.parent = Label{}
	if c.Heading != c.section.Label {
		c.paused, c.Heading = c.Heading, c.section.Label
	}
}

// resumeHeading carries a heading over an empty line to a block that starts with the same label as the first did, such as "SHA-256:".
func (c *Collector) resumeHeading(line string) {
	if c.paused != (Label{}) && c.firstLabel != "" && strings.HasPrefix(line, c.firstLabel) {
		c.Heading = c.paused
	}
	c.paused = Label{}
}

// SetHeading takes text for the heading of what follows, unless it is only a rule or a fence.
func (c *Collector) SetHeading(text string) {
	heading, depth := ParseLabel(text), len(headingMarks.FindString(text))
	if heading.Words == 0 || strings.HasPrefix(text, "```") {
		return
	}
	c.section.enter(heading, depth)
	var parent Label
	if depth == 0 && heading.IsType() && !heading.Has(Threat) {
		parent = c.parentOfType(heading)
	}
	switch {
	case !heading.Has(Types|Threat) && credits.MatchString(text), leadsToLink(heading, text):
		heading = Label{Topics: Reference}.under(heading)
	case heading.Words > maxHeadingWords && strings.HasSuffix(text, ":"):
		heading.Topics &= Types | Threat | Reference
	case heading.Words > maxHeadingWords || strings.HasSuffix(text, "."):
		heading = Label{NotFile: heading.NotFile && !strings.HasSuffix(text, ".")}
	case heading.Unknown > 0: // more likely a title, as in "Acme report" or "Targeted attacks"
		heading.Topics &= Types | Threat
	}
	heading.Topics &^= File | OtherKind // Lists often go on to other things with no new heading.
	c.Heading = heading.under(c.section.Label).under(parent)
	c.headingScope = headingScope{parent: parent, underComment: c.underComment && parent != Label{}}
}

// parentOfType returns the heading that still holds below a line that only names a type, as "SHA-1" does right under "Legitimate files".
// Once that has had values, only the name of another hash algorithm has the same parent.
func (c *Collector) parentOfType(heading Label) Label {
	switch {
	case c.underHeading && heading.Algorithm != "" && !heading.Has(File):
		return c.parent
	case c.underHeading, c.Heading.Has(Threat) && !c.Heading.Harmless && !c.Heading.NotFile:
		return Label{}
	}
	return c.Heading
}

// under adds to a heading what a higher one says against its values.
func (l Label) under(higher Label) Label {
	l.Harmless, l.NotFile = l.Harmless || higher.Harmless, l.NotFile || higher.NotFile
	l.Topics |= higher.Topics & (Bystander | Reference)
	return l
}

// leadsToLink reports whether text is a sentence that a link on the next line ends, as "The paper is at" is.
func leadsToLink(label Label, text string) bool {
	return label.Words > 2 && !label.Has(Host) && (label.Words > maxHeadingWords || !label.Has(Threat)) && unfinished.MatchString(text)
}

// Comment takes a comment line. It is a heading only if it plainly says that harmless values, bystanders or other fingerprints
// follow, and then reaches no further than the next comment.
func (c *Collector) Comment(text string) {
	if strings.HasPrefix(text, "# ") && c.section.depth > 0 { // also Markdown's highest heading
		c.section, c.parent = section{}, Label{}
	}
	if c.underComment {
		c.Heading, c.headingScope = Label{}, headingScope{}
	}
	switch {
	case len(text) > maxCommentHeading:
		return
	case bystanders.MatchString(text):
		c.Heading, c.headingScope = Label{Topics: Bystander}, headingScope{underComment: true}
		return
	case !SaysHarmless(text) && !SaysNotFile(text):
		return
	}
	if label := ParseLabel(text); label.Words <= maxHeadingWords && (label.NotFile || label.Unknown <= 1 && label.Has(Types|File)) {
		c.Heading, c.headingScope = Label{Harmless: label.Harmless, NotFile: label.NotFile}, headingScope{underComment: true}
	}
}
