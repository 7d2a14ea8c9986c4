// Package reading holds what the resources that write indicators share: the reading arguments, and the review.
package reading

import (
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
	"terraform-provider-threatintel/internal/tfutil/validate"
)

// Arguments is embedded in a resource's model.
type Arguments struct {
	Sources       types.List   `tfsdk:"sources"`
	TextSources   types.List   `tfsdk:"text_sources"`
	Documents     types.Map    `tfsdk:"documents"`
	Columns       types.List   `tfsdk:"columns"`
	Release       types.List   `tfsdk:"release"`
	HoldBadValues types.Bool   `tfsdk:"hold_bad_values"`
	ValidAt       types.String `tfsdk:"valid_at"`
	AssumeTLP     types.String `tfsdk:"assume_tlp"`
	MinConfidence types.Int64  `tfsdk:"min_confidence"`
	ShowTLP       types.String `tfsdk:"show_tlp"`
	MaxNewKeys    types.Int64  `tfsdk:"max_new_keys"`
	ReviewLimit   types.Int64  `tfsdk:"review_limit"`
}

// Unset returns arguments that are all null, as an import needs.
func Unset() Arguments {
	list := types.ListNull(types.StringType)
	return Arguments{Sources: list, TextSources: list, Columns: list, Release: list, Documents: types.MapNull(types.StringType)}
}

// Attributes returns the schema of Arguments, and of the result `review`, which is a types.Map.
func Attributes() map[string]schema.Attribute {
	number := func(description string, allowed validator.Int64) schema.Int64Attribute {
		return schema.Int64Attribute{Optional: true, MarkdownDescription: description, Validators: []validator.Int64{allowed}}
	}
	text := func(description string, allowed validator.String) schema.StringAttribute {
		return schema.StringAttribute{Optional: true, MarkdownDescription: description, Validators: []validator.String{allowed}}
	}
	marking := validate.Parses("a TLP marking", intake.ParseTLP)
	return map[string]schema.Attribute{
		"sources":      Strings(intake.SourcesDoc),
		"text_sources": Strings(intake.TextSourcesDoc),
		"documents": schema.MapAttribute{
			Optional: true, Sensitive: true, ElementType: types.StringType,
			MarkdownDescription: intake.DocumentsDoc + " The text is kept in the state. " +
				"`review` shows its values as it does a file's, so set `assume_tlp` if unmarked ones must stay out of the plan.",
		},
		"columns":         Strings(intake.ColumnsDoc),
		"release":         Strings(intake.ReleaseDoc),
		"hold_bad_values": schema.BoolAttribute{Optional: true, MarkdownDescription: intake.HoldBadValuesDoc},
		"valid_at":        text(intake.ValidAtDoc+" RFC 3339, or a plain date.", validate.Parses("a time", intake.ParseTime)),
		"assume_tlp":      text(intake.AssumeTLPDoc, marking),
		"min_confidence":  number(intake.MinConfidenceDoc, int64validator.Between(0, 100)),
		"show_tlp":        text(intake.ShowTLPDoc+" Values above it are counted, but hidden.", marking),
		"max_new_keys": number("Most keys that one plan may add. Past it the plan fails, which stops a file that has run away.",
			int64validator.AtLeast(0)),
		"review_limit": number("Most new keys, and most held-back values, that a change shows. The rest are counted. Default 1,000.",
			int64validator.AtLeast(0)),
		"review": schema.MapAttribute{
			Computed: true, ElementType: types.StringType,
			MarkdownDescription: "What an approver reads: each new key under its file, with its line and the file's own words, " +
				"then what is held back and why. Each change adds one entry, so the plan shows only that. " +
				"Old entries are forgotten from time to time. The wording is for people, and may change.",
		},
	}
}

// Strings is an optional list of strings.
func Strings(description string) schema.ListAttribute {
	return schema.ListAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: description}
}

// Equal reports whether all the arguments are the same.
func (a Arguments) Equal(other Arguments) bool {
	return slices.EqualFunc(a.values(), other.values(), attr.Value.Equal)
}

func (a Arguments) values() []attr.Value {
	return []attr.Value{
		a.Sources, a.TextSources, a.Documents, a.Columns, a.Release, a.HoldBadValues,
		a.ValidAt, a.AssumeTLP, a.MinConfidence, a.ShowTLP, a.MaxNewKeys, a.ReviewLimit,
	}
}

// Limit is review_limit, or its default.
func (a Arguments) Limit() int {
	if a.ReviewLimit.IsNull() || a.ReviewLimit.IsUnknown() {
		return 1000
	}
	return int(a.ReviewLimit.ValueInt64())
}

// CheckNewKeys holds the sorted new keys that are known so far to max_new_keys. Apply plans again, and then counts all.
func (a Arguments) CheckNewKeys(read *Result, added []indicator.Key, diags *diag.Diagnostics) {
	if a.MaxNewKeys.IsNull() || a.MaxNewKeys.IsUnknown() || read.Provisional || int64(len(added)) <= a.MaxNewKeys.ValueInt64() {
		return
	}
	var shares []string
	for _, in := range read.Inputs {
		if count := in.CountAmong(added); count > 0 {
			shares = append(shares, fmt.Sprintf("%s has %d", in.Name, count))
		}
	}
	diags.AddAttributeError(path.Root("max_new_keys"), "Too many new keys", fmt.Sprintf(
		"This plan would add %d keys, and max_new_keys is %d. Of them, %s. Nothing was sent. "+
			"What is sent cannot be taken back, so check the files, and raise max_new_keys if all are meant.",
		len(added), a.MaxNewKeys.ValueInt64(), diagnose.Listed(shares, ", ")))
}
