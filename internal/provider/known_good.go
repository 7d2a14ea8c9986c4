package provider

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/indicator/knowngood"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/tfutil/configured"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
	"terraform-provider-threatintel/internal/tfutil/validate"
)

// knownGood reads the known-good arguments and their files. What is known is checked even while the rest is not.
func (b block) knownGood(diags *diag.Diagnostics) configured.KnownGood {
	builder := knowngood.NewBuilder()
	eachKnown(b.KnownGood, "known_good", diags, func(text string, at path.Path) {
		entry, err := knowngood.ParseEntry(text)
		if err != nil {
			diags.Append(diagnose.Invalid(at, err))
			return
		}
		builder.Add(entry, "known_good")
	})
	eachKnown(b.KnownGoodFiles, "known_good_files", diags, func(name string, at path.Path) { addKnownGoodFile(builder, name, at, diags) })

	switch {
	case holdsUnknown(b.KnownGood):
		return configured.KnownGood{UnknownArgument: "known_good"}
	case holdsUnknown(b.KnownGoodFiles):
		return configured.KnownGood{UnknownArgument: "known_good_files"}
	case b.BuiltinKnownGood.IsUnknown():
		return configured.KnownGood{UnknownArgument: "builtin_known_good"}
	}
	return configured.KnownGood{Set: builder.Set(b.BuiltinKnownGood.IsNull() || b.BuiltinKnownGood.ValueBool())}
}

func addKnownGoodFile(builder *knowngood.Builder, name string, at path.Path, diags *diag.Diagnostics) {
	data, err := intake.Load(name)
	if err != nil {
		diags.AddAttributeError(at, "Cannot read "+name, diagnose.Sentence(err.Error())+
			"\n\nThe files in known_good_files are read whenever the provider starts, so they must exist at plan and at apply.")
		return
	}
	switch contents, err := builder.AddFile(name, data); {
	case err != nil:
		diags.AddAttributeError(at, "Cannot use "+name+" in known_good_files", diagnose.Sentence(err.Error()))
	case contents.Skipped > 0:
		diags.AddAttributeWarning(at, "Odd entries of "+name+" were skipped", fmt.Sprintf(
			"The warning list's other %d entries are used. %d skipped, starting with:\n%s",
			contents.Entries, contents.Skipped, errors.Join(contents.SkipReasons...)))
	case contents.Entries == 0:
		diags.AddAttributeWarning(at, "No known-good values in "+name,
			"The file protects nothing. Check that it is the right one, and whole.")
	}
}

func eachKnown(list types.List, argument string, diags *diag.Diagnostics, use func(text string, at path.Path)) {
	for i, element := range list.Elements() {
		text, _ := element.(types.String)
		switch at := path.Root(argument).AtListIndex(i); {
		case text.IsNull():
			diags.Append(diagnose.Invalid(at, validate.ErrNullItem))
		case !text.IsUnknown():
			use(text.ValueString(), at)
		}
	}
}

func holdsUnknown(list types.List) bool {
	return list.IsUnknown() || slices.ContainsFunc(list.Elements(), attr.Value.IsUnknown)
}
