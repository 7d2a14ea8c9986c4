package proxyidentity

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-threatintel/internal/proxyconfig"
)

// Most CLIs do not show a nested path, so it is checked here.
func TestDiagnosticsCarryTheirPathUnlessItHoldsASecret(t *testing.T) {
	steps := proxyconfig.Path{{Name: "oauth"}, {Index: 1}, {Name: "attributes"}, {Index: 2}}
	got := diagnostics(proxyconfig.Problems{
		{Path: steps, Fault: "is wrong", Cure: "Mend it."},
		{Path: steps[:2], Fault: "is odd", Cure: "Look.", Warning: true, Secret: true},
	})
	want := diag.Diagnostics{
		diag.NewAttributeErrorDiagnostic(path.Root("oauth").AtListIndex(1).AtName("attributes").AtListIndex(2), "oauth[1].attributes[2] is wrong", "Mend it."),
		diag.NewWarningDiagnostic("oauth[1] is odd", "Look."),
	}
	if !got.Equal(want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
