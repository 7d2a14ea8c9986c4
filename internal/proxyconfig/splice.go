package proxyconfig

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

var (
	documentMarker = regexp.MustCompile(`^(?:---|\.\.\.)\s`)
	blankOrComment = regexp.MustCompile(`^\s*(?:#|$)`)
	errNotByLine   = errors.New("the document's entries do not each have their own lines")
)

// splicer replaces entries of a block-style document line by line, leaving every other byte alone.
type splicer struct {
	lines []string
	edits []edit
	err   error
}

// edit puts text in place of lines[from:to].
type edit struct {
	from, to int
	text     string
}

// splice returns the base's text with the version and identity of want. The caller checks how it reads back.
func (b *baseDocument) splice(want *yaml.Node) (string, error) {
	root := b.written
	// YAML counts these characters as line ends, so its line numbers would not be ours.
	if root.Style&yaml.FlowStyle != 0 || strings.ContainsAny(b.text, "\u0085\u2028\u2029") {
		return "", errNotByLine
	}
	s := &splicer{}
	for line := range strings.Lines(b.text) {
		s.lines = append(s.lines, strings.TrimSuffix(line, "\n")+"\n")
	}
	end := s.documentEnd(root)

	if version := entry(want, "version"); version != entry(b.expanded, "version") {
		s.set(root, end, s.documentStart(root), "version", version)
	}
	identity := entry(root, "identity")
	if !isMapping(identity) || identity.Style&yaml.FlowStyle != 0 {
		s.set(root, end, end, "identity", entry(want, "identity"))
		return s.apply()
	}
	_, identityEnd := s.span(root, keyIndex(root, "identity"), end)
	for _, key := range methodKeys {
		s.set(identity, identityEnd, identityEnd, key, entry(entry(want, "identity"), key))
	}
	return s.apply()
}

// documentStart is the first key's line, or that of the comment which sits on it.
func (s *splicer) documentStart(root *yaml.Node) int {
	if len(root.Content) == 0 {
		return len(s.lines)
	}
	start := root.Content[0].Line - 1
	for start > 0 && strings.HasPrefix(s.lines[start-1], "#") {
		start--
	}
	return start
}

func (s *splicer) documentEnd(root *yaml.Node) int {
	if len(root.Content) > 0 {
		start := root.Content[0].Line
		if marker := slices.IndexFunc(s.lines[start:], documentMarker.MatchString); marker >= 0 {
			return start + marker
		}
	}
	return len(s.lines)
}

// span gives the lines of the entry whose key is Content[i], less the comments after it, which belong to what follows.
func (s *splicer) span(mapping *yaml.Node, i, mappingEnd int) (from, to int) {
	from, to = mapping.Content[i].Line-1, mappingEnd
	if i+2 < len(mapping.Content) {
		to = mapping.Content[i+2].Line - 1
	}
	for to > from+1 && blankOrComment.MatchString(s.lines[to-1]) {
		to--
	}
	return from, to
}

// set replaces an entry, or adds it before line insertAt. A nil value removes it.
func (s *splicer) set(mapping *yaml.Node, mappingEnd, insertAt int, name string, value *yaml.Node) {
	e, key := edit{from: insertAt, to: insertAt}, textNode(name)
	if i := keyIndex(mapping, name); i >= 0 {
		e.from, e.to = s.span(mapping, i, mappingEnd)
		if value != nil && value.Kind != yaml.ScalarNode {
			key.LineComment = cmp.Or(mapping.Content[i].LineComment, mapping.Content[i+1].LineComment)
		}
	}
	if value != nil {
		text, err := encodeYAML(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{key, value}})
		s.err = errors.Join(s.err, err)
		e.text = indentLike(mapping, text)
	}
	s.edits = append(s.edits, e)
}

func indentLike(mapping *yaml.Node, text string) string {
	if len(mapping.Content) == 0 {
		return text
	}
	var indented strings.Builder
	for line := range strings.Lines(text) {
		indented.WriteString(strings.Repeat(" ", mapping.Content[0].Column-1) + line)
	}
	return indented.String()
}

func (s *splicer) apply() (string, error) {
	slices.SortStableFunc(s.edits, func(a, b edit) int { return cmp.Compare(a.from, b.from) })
	var text strings.Builder
	next := 0
	for _, e := range s.edits {
		if e.from < next || e.to < e.from {
			return "", errNotByLine
		}
		text.WriteString(strings.Join(s.lines[next:e.from], "") + e.text)
		next = e.to
	}
	return text.String() + strings.Join(s.lines[next:], ""), s.err
}
