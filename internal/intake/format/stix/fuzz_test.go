package stix_test

import (
	"slices"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/format/stix"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/testsupport/readtest"
)

// checkSound requires that whatever text gives is canonical and placed within it.
func checkSound(t *testing.T, text string) {
	t.Helper()
	document, err := parseText(text)
	if err != nil {
		return
	}
	readtest.CheckSound(t, text, document)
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
		document, err := parseText(stixPackage(body + `<TLPMarking color="RED"/>`))
		if err == nil && max(document.TLP, document.PartTLP) != tlp.Red {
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
		if document, err := parseText(bundle(objects + "," + red)); err == nil && max(document.TLP, document.PartTLP) != tlp.Red {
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
		values := stix.PatternValues(`[file:name = '` + quoted + `' OR url:value = 'a.example']`)
		keys := slices.DeleteFunc(values, func(v record.Value) bool { return !v.IsKey() })
		if len(keys) != 1 || keys[0].Key.Value != "a.example" {
			t.Errorf("as a file's name, %q gives %v", text, keys)
		}
	})
}
