package tlp

import (
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for name, want := range map[string]Level{
		"TLP_WHITE": White, "tlp:clear": Clear, " green ": Green, "TLP Amber": Amber, "TLP:AMBER+STRICT": AmberStrict,
		"TLP_AMBER_STRICT": AmberStrict, "RED": Red, "": Unmarked, "TLP_NOT_SPECIFIED": Unmarked, "NO_COLOR": Unmarked,
	} {
		if got, ok := Parse(name); got != want || ok != (want != Unmarked) {
			t.Errorf("Parse(%q) = %v, %v", name, got, ok)
		}
	}
}

func TestOrder(t *testing.T) {
	ranks := map[Level]int{Unmarked: 0, White: 1, Clear: 1, Green: 2, Amber: 3, AmberStrict: 4, Red: 5}
	for a, rank := range ranks {
		if a.Restricted() != (rank > 1) {
			t.Errorf("%v.Restricted() is wrong", a)
		}
		for b, other := range ranks {
			if a.Above(b) != (rank > other) {
				t.Errorf("%v.Above(%v) is wrong", a, b)
			}
		}
	}
}

func TestScan(t *testing.T) {
	for want, texts := range map[Level][]string{
		White: {"TLP:WHITE. More on the Traffic Light Protocol (TLP): see https://www.first.org/tlp/ and ask."},
		Clear: {"TLP 2.0: CLEAR", "tlp:clear"},
		Green: {"**TLP:** Green", "report_tlp_green_v2", "TLPGREEN", "TLP.GREEN", "TLP:&nbsp;GREEN", "情報TLP：GREEN",
			"T.L.P.: Green", "ＴＬＰ：ＧＲＥＥＮ"},
		Amber: {
			"TLP:\r\nAMBER", "TLP\tAMBER", "TLP\u00a0AMBER", "TLP \u2013 AMBER", "TLP=amber", "[TLP:AMBER] Title", `tlp="amber"`,
			"Traffic Light Protocol (TLP): AMBER", "traffic-light protocol amber", "The TLP level is Amber.", "TLP:CLEAR, now TLP:AMBER",
			"http://a.example/,TLP AMBER", "http://a.example/ TLP-AMBER", "http://a.example/TLP:AMBER",
		},
		AmberStrict: {"TLP:AMBER+STRICT", "tlp:amber-strict", "TLP: Amber (strict)", "TLP:AMBER\u00a0+\u00a0STRICT"},
		Red:         {"TLP:RED", "TLP ORANGE", "TLP:CLEAR TLP:SECRET", "tlp:ex:chr", "TLP: confidential", "TLP:GREENISH"},
		Unmarked: {
			"", "TLP", "TLP:", "Copyright Red Team", "IP,TLP,COMMENT", "We follow the TLP. Red teams do too.", "otlp: red", "TLP: N/A",
			"https://a.example/files/report-tlp-amber.pdf", "see http://a.example/TLP_WHITE_x",
			"TLP: none", "https://a.example/?tlp=x", "TLP: https://www.first.org/tlp", "traffic: red",
		},
	} {
		for _, text := range texts {
			if got := Scan(text); got != want || want != Unmarked && !MayHold([]byte(text)) {
				t.Errorf("Scan(%q) = %q, want %q", text, got, want)
			}
		}
	}
}

func TestAStatementsUnknownColourIsRed(t *testing.T) {
	for text, want := range map[string]Level{
		"TLP - CRIMSON": Red, "TLP\u00a0Secret": Red, "TLP GREEN": Green, "Subject to the TLP rules": Unmarked, "By the RED team": Unmarked,
		"AMBER (TLP)": Amber, "The TLP of this report is GREEN": Green, "TLP:WHITE. See the TLP FAQ": White,
		"TLP:CLEAR - Traffic Light Protocol (TLP) - US-CERT": Clear,
	} {
		if got := OfStatement(text); got != want {
			t.Errorf("OfStatement(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestOfField(t *testing.T) {
	for field, want := range map[string]Level{
		"tlp amber": Amber, "x_acme_tlp_level green": Green, "sourceTlp amber": Amber, "TLP 3": Red, "tlp TLP:GREEN, for members": Green,
		"tlp_version 2.0": Unmarked, "otlp red": Unmarked, "colour red": Unmarked, "note sent as TLP:AMBER": Amber, "tlp null": Unmarked,
	} {
		if name, text, _ := strings.Cut(field, " "); OfField(name, text) != want {
			t.Errorf("OfField(%q, %q) = %q, want %q", name, text, OfField(name, text), want)
		}
	}
}

func FuzzScan(f *testing.F) {
	f.Add("Traffic Light Protocol (TLP): see below")
	f.Fuzz(func(t *testing.T, text string) {
		if got := Scan(text + "\nTLP:RED\n" + text); got != Red {
			t.Errorf("the text around a label makes it %q", got)
		}
	})
}
