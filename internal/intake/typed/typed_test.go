package typed

import (
	"testing"

	"terraform-provider-threatintel/internal/intake/finding"
)

func TestAPageOfALookupSiteIsAReference(t *testing.T) {
	for text, want := range map[string]finding.Context{
		"https://www.virustotal.com/gui/file/0123": finding.Reference,
		"https://app.any.run/tasks/1":              finding.Reference,
		"https://virustotal.com.example.net/gui":   0,
		"https://company.run/any.run":              0,
	} {
		if got := Host(text); got.Context != want || !got.IsKey() {
			t.Errorf("%s gives %+v", text, got)
		}
	}
}
