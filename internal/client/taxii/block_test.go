package taxii

import (
	"slices"
	"testing"
)

func TestDocumentsOfText(t *testing.T) {
	for content, want := range map[string][]string{
		" &lt;a b=&quot;&amp;lt;&quot;/&#62;\r\n.": {"<a b=\"&lt;\"/>\n."},
		"\n<![CDATA[ <a>&amp;</a> ]]>\n":           {"<a>&amp;</a>"},
		"<![CDATA[a]]]]><![CDATA[>b]]>":            {"a]]>b"},
		"a<!-- remark -->&amp;b":                   {"a&b"},
		"<![CDATA[ ]]>":                            nil,
		" &#32;":                                   nil,
	} {
		var block Block
		block.Content.XML = content
		if got := block.Documents(); !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", content, got, want)
		}
	}
}
