package proxy

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/proxyconfig"
	"terraform-provider-threatintel/internal/proxyconfig/access"
)

// expectBlock is a block, since Terraform would drop a misspelt key of a nested attribute without a word.
var expectBlock = schema.ListNestedBlock{
	MarkdownDescription: "A test of the policies. The plan fails unless the proxy's decision on the request is certain and equal to " +
		"`decision`. Decisions follow the vendor's documents; no running gateway has confirmed them.",
	NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
		"path": schema.StringAttribute{Required: true,
			MarkdownDescription: "The path of one request, with any query string, such as `/portal/admin?page=2`."},
		"method": schema.StringAttribute{Optional: true, MarkdownDescription: "The HTTP method, in capitals. Defaults to `GET`."},
		"host": schema.StringAttribute{Optional: true,
			MarkdownDescription: "The `Host` header. When unset, the decision must be the same for every host."},
		"user": schema.MapAttribute{Optional: true, ElementType: types.ListType{ElemType: types.StringType},
			MarkdownDescription: "The attributes of a signed-in user's credential, such as `{ groups = [\"admin\"] }`. " +
				"Leave it unset for someone who is not signed in."},
		"decision": schema.StringAttribute{Required: true,
			MarkdownDescription: "One of `permit`, `deny`, `obligate`, `reauth`. A `deny` must also hold with any query string added."},
	}},
}

var accessResult = summaryResult("access",
	mapAttribute("Who may reach each path pattern, in words, after all the policies that overlap it. A key also has its policy's methods "+
		"and host, if any. It is known at plan whenever the policies are, and masks what `redacted_yaml` does."),
	func(s *access.Summary) proxyconfig.Value { return mapValue(s.Access) })

var publicPaths = summaryResult("public_paths",
	listAttribute("The path patterns that someone who is not signed in may reach, sorted. One that is in doubt is listed."),
	func(s *access.Summary) proxyconfig.Value { return listValue(s.PublicPaths) })

func summaryResult(name string, attribute schema.Attribute, of func(*access.Summary) proxyconfig.Value) result {
	return result{name, attribute, func(outcome proxyconfig.Outcome) proxyconfig.Value {
		if outcome.Summary == nil {
			return unknown
		}
		return of(outcome.Summary)
	}}
}
