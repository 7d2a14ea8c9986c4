package resources

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
	"terraform-provider-threatintel/internal/tfutil/validate"
)

var collectionIDPath = path.Root("collection_id")

func collectionIDAttribute(description string) schema.StringAttribute {
	return schema.StringAttribute{
		Required:            true,
		MarkdownDescription: description,
		Validators:          []validator.String{validate.Parses("a collection's id", parseExactID)},
		PlanModifiers:       []planmodifier.String{stringplanmodifier.RequiresReplace()},
	}
}

// parseExactID is strict, since a resource keeps the id as it is given and joins it to others with "/".
func parseExactID(text string) (string, error) {
	id, err := client.ParseCollectionID(text)
	if err == nil && (id != text || strings.Contains(id, "/")) {
		return "", fmt.Errorf("%q holds a slash or stray space; give the collection's id alone", text)
	}
	return id, err
}

// importedID returns the collection id of an import, given as its id or as the identity's one attribute.
func importedID(ctx context.Context, req resource.ImportStateRequest, attribute path.Path, diags *diag.Diagnostics) string {
	id := req.ID
	if id == "" && req.Identity != nil {
		diags.Append(req.Identity.GetAttribute(ctx, attribute, &id)...)
	}
	if _, err := parseExactID(id); err != nil {
		diags.AddError("Invalid import id", diagnose.Sentence(err.Error()))
	}
	return id
}
