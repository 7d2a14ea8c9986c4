package resources

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/resources/reading"
)

func allowDowngradeAttribute() schema.BoolAttribute {
	return schema.BoolAttribute{
		Optional: true,
		MarkdownDescription: "Lets values marked above TLP:WHITE or TLP:CLEAR go to a public collection, or to one with a lower TLP. " +
			"Without it the plan refuses that. Default false.",
	}
}

// tlpRuleCovers reports whether the input's marking limits where it may go.
func tlpRuleCovers(in *reading.Input, allowDowngrade types.Bool) bool {
	return in.TLP.Restricted() && !allowDowngrade.IsUnknown() && !allowDowngrade.ValueBool()
}

// checkTLP objects to a collection that more people may read than the input's marking allows.
// That is an error if some of the input is about to be sent. Otherwise an error would undo nothing, so it is a warning.
func checkTLP(in *reading.Input, target *client.Collection, allowDowngrade types.Bool, sending bool, diags *diag.Diagnostics) {
	if target == nil || !tlpRuleCovers(in, allowDowngrade) {
		return
	}
	audience, public := publicAudience(target)
	if !public {
		level, marked := collectionTLP(target)
		if !marked || !in.TLP.Above(level) {
			return
		}
		audience = "is marked " + collectionTLPName(target)
	}
	conflict := fmt.Sprintf("It is marked TLP:%s, and collection %s %s. ", in.TLP, target.ID.Value, audience)
	if sending {
		diags.AddAttributeError(in.At, "TLP marking forbids sending "+in.Name, conflict+
			"What is sent cannot be removed. "+
			"Choose a collection that fits the marking or, if its author agrees, set allow_tlp_downgrade = true.")
		return
	}
	in.Warn("TLP marking of "+in.Name+" does not fit its collection", conflict+
		"Nothing of it is sent now, and anything new in it will be refused. What was sent earlier stays, so tell its author. "+
		"If they agree, allow_tlp_downgrade = true ends this warning.")
}

// publicAudience takes a collection as public unless the service says otherwise, so that doubt leaks nothing.
// Its text completes a sentence about the collection.
func publicAudience(record *client.Collection) (text string, public bool) {
	switch record.Shared.Value {
	case "off", "shared", "private":
		return "", false
	case "public":
		return "is public", true
	}
	return "may be public, since the service does not say who can see it", true
}

func collectionTLPName(record *client.Collection) string {
	return cmp.Or(record.TLPColor.Name.Value, record.TLPColor.Code.Value)
}

// collectionTLP takes a level that it does not know as the most open one, so that doubt leaks nothing.
func collectionTLP(record *client.Collection) (level tlp.Level, marked bool) {
	switch name := strings.ToUpper(collectionTLPName(record)); name {
	case "", "TLP_NOT_SPECIFIED", "NO_COLOR":
		return tlp.Unmarked, false
	default:
		if level, known := tlp.Parse(name); known {
			return level, true
		}
		return tlp.White, true
	}
}
