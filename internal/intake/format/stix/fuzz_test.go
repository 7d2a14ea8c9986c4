package stix

import (
	"reflect"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/finding/findingtest"
)

// checkSound requires that whatever text gives is canonical, placed within it, and the same after a byte-order mark.
func checkSound(t *testing.T, text string) {
	t.Helper()
	document, err := ParseText(text)
	if err != nil {
		return
	}
	findingtest.CheckSound(t, text, document)
	marked, err := Parse([]byte("\ufeff" + strings.TrimPrefix(text, "\ufeff")))
	if err != nil || marked.TLP != document.TLP || !reflect.DeepEqual(sorted(marked).Keys, sorted(document).Keys) {
		t.Errorf("as text %v, as bytes %v, %v", document, marked, err)
	}
}

func FuzzSTIX1(f *testing.F) {
	for _, sample := range stix1Samples {
		f.Add(sample.text)
	}
	for _, sample := range stix1Contexts {
		f.Add(sample.text)
	}
	f.Fuzz(func(t *testing.T, body string) {
		checkSound(t, body)
		checkSound(t, stixPackage(body))
		if document, err := ParseText(stixPackage(body + `<TLPMarking color="RED"/>`)); err == nil && document.TLP != tlp.Red {
			t.Errorf("a late marking reads as %q", document.TLP)
		}
	})
}

func FuzzSTIX2(f *testing.F) {
	for _, sample := range stix2Samples {
		f.Add(sample.text)
	}
	for _, sample := range stix2Contexts {
		f.Add(sample.text)
	}
	f.Fuzz(func(t *testing.T, objects string) {
		checkSound(t, objects)
		checkSound(t, bundle(objects))
		const red = `{"object_marking_refs": ["marking-definition--5e57c739-391a-4eb3-b6be-7d15ca92d5ed"]}`
		if document, err := ParseText(bundle(objects + "," + red)); err == nil && document.TLP != tlp.Red {
			t.Errorf("a late marking reads as %q", document.TLP)
		}
	})
}

func FuzzPattern(f *testing.F) {
	for _, sample := range patterns {
		f.Add(sample.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		checkSound(t, bundle(withPattern(text)))
		quoted := strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(text)
		document := mustParse(t, bundle(withPattern(`[file:name = '`+quoted+`' AND url:value = 'a.example']`)))
		if keys, _ := summarise(document); keys != "a.example" {
			t.Errorf("as a file's name, %q gives %v", text, document)
		}
	})
}
