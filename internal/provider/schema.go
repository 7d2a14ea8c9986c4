package provider

import (
	"context"
	"fmt"
	"math"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/indicator/knowngood"
	"terraform-provider-threatintel/internal/tfutil/validate"
)

const (
	defaultTAXIIPath         = "/ti"
	defaultRequestsPerMinute = 3000
	defaultMaxConcurrency    = 32
	defaultRequestTimeout    = "60s"
	defaultMaxRetries        = 5
)

type block struct {
	BaseURL           types.String `tfsdk:"base_url"`
	APIKey            types.String `tfsdk:"api_key"`
	APIPassword       types.String `tfsdk:"api_password"`
	IDPURL            types.String `tfsdk:"idp_url"`
	IDPClientID       types.String `tfsdk:"idp_client_id"`
	IDPClientSecret   types.String `tfsdk:"idp_client_secret"`
	RSSURL            types.String `tfsdk:"rss_url"`
	CAFile            types.String `tfsdk:"ca_file"`
	TAXIIPath         types.String `tfsdk:"taxii_path"`
	RequestsPerMinute types.Int64  `tfsdk:"requests_per_minute"`
	MaxConcurrency    types.Int64  `tfsdk:"max_concurrency"`
	RequestTimeout    types.String `tfsdk:"request_timeout"`
	MaxRetries        types.Int64  `tfsdk:"max_retries"`
	MaxRecords        types.Int64  `tfsdk:"max_records"`
	AllowShortLists   types.Bool   `tfsdk:"allow_short_lists"`
	KnownGood         types.List   `tfsdk:"known_good"`
	KnownGoodFiles    types.List   `tfsdk:"known_good_files"`
	BuiltinKnownGood  types.Bool   `tfsdk:"builtin_known_good"`

	TAXII2URL             types.String `tfsdk:"taxii2_url"`
	TAXII2Username        types.String `tfsdk:"taxii2_username"`
	TAXII2Password        types.String `tfsdk:"taxii2_password"`
	TAXII2Token           types.String `tfsdk:"taxii2_token"`
	TAXII2CertificateFile types.String `tfsdk:"taxii2_certificate_file"`
	TAXII2KeyFile         types.String `tfsdk:"taxii2_key_file"`
}

func (p *threatIntel) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	https := validate.Parses("an HTTPS address", emptyOr(client.ParseBaseURL))
	resp.Schema = schema.Schema{
		MarkdownDescription: "Manages threat-intelligence collections, reads reputation data and adaptive access events, and renders a " +
			"reverse proxy's checked configuration. " +
			"Every argument is optional: a missing one is an error only when something needs it.",
		Attributes: map[string]schema.Attribute{
			"base_url": text("HTTPS address of the threat intelligence API, with its path if it has one."+
				fromEnvironment("base_url"), https),
			"api_key":      secret("Key for the threat intelligence API, from its web console." + fromEnvironment("api_key")),
			"api_password": secret("Password that was generated with `api_key`." + fromEnvironment("api_password")),
			"idp_url": text("HTTPS address of the identity service that holds the adaptive access events."+
				fromEnvironment("idp_url"), https),
			"idp_client_id": text("API client of the identity service, with the `readReports` or `manageReports` entitlement." +
				fromEnvironment("idp_client_id")),
			"idp_client_secret": secret("Secret of that API client." + fromEnvironment("idp_client_secret")),
			"rss_url": text("HTTPS address of the host of the RSS feeds, without `/rss`. It is sent no credentials."+
				fromEnvironment("rss_url"), https),
			"taxii2_url": text("HTTPS address of a TAXII 2 server, which all `threatintel_taxii2_*` types then use "+
				"in place of `base_url`. It is sent only the `taxii2_*` credentials, or none."+fromEnvironment("taxii2_url"), https),
			"taxii2_username": text("User name for `taxii2_url`, sent by Basic authentication." + fromEnvironment("taxii2_username")),
			"taxii2_password": secret("Password of `taxii2_username`." + fromEnvironment("taxii2_password")),
			"taxii2_token": secret("Bearer token for `taxii2_url`, in place of a user name and password." +
				fromEnvironment("taxii2_token")),
			"taxii2_certificate_file": text("Path of a PEM client certificate for `taxii2_url`. It may go with a password or a token." +
				fromEnvironment("taxii2_certificate_file")),
			"taxii2_key_file": text("Path of that certificate's unencrypted PEM key, if the key has a file of its own." +
				fromEnvironment("taxii2_key_file")),
			"ca_file": text("Path of a PEM file of root certificates to trust beside the system's." + fromEnvironment("ca_file")),
			"taxii_path": text(fmt.Sprintf("Path of the TAXII 1.1 endpoint under `base_url`. Default `%s`.", defaultTAXIIPath),
				validate.Parses("a path", client.ParseTAXIIPath)),
			"request_timeout": text(fmt.Sprintf("Time allowed for each attempt, to the last byte of its answer, such as `90s` or `5m`. "+
				"Default `%s`.", defaultRequestTimeout), validate.Parses("a duration", parseTimeout)),
			"requests_per_minute": count(1, fmt.Sprintf("Most requests to a service in any 60 seconds, with retries. "+
				"A smaller run never waits. Default %d, the service's limit.", defaultRequestsPerMinute)),
			"max_concurrency": count(1, fmt.Sprintf("Most requests to one service at once, and most connections to a host. Default %d.",
				defaultMaxConcurrency)),
			"max_retries": count(0, fmt.Sprintf("How often a read is repeated after a 429, a 5xx or a broken connection. "+
				"A write is repeated only when it was surely refused. Default %d.", defaultMaxRetries)),
			"max_records": count(1, "Stops a run before it reads more records than this, to guard the monthly quota. "+
				"Plan and apply are each a run. By default there is no limit."),
			"allow_short_lists": schema.BoolAttribute{
				Optional: true,
				MarkdownDescription: "Whether to take a list that ends before the service's own count of it is reached, " +
					"and to read on where a TAXII 2 server's paging may pass over objects. Default false, which makes such a list an error.",
			},
			"known_good": texts("Addresses, CIDR blocks, domains and hashes that are never filed and never blocked. "+
				"A domain covers its subdomains, and an address or a domain covers the URLs on it.",
				validate.Parses("an address, block, domain or hash", knowngood.ParseEntry)),
			"known_good_files": texts("Paths of files with more such values: plain lists with one on each line, or MISP warning lists."),
			"builtin_known_good": schema.BoolAttribute{
				Optional: true,
				MarkdownDescription: "Whether the built-in list applies too: public resolvers, CDN edges, public suffixes, and the bare " +
					"hosts of big operators and shared services. The [blocklists guide](guides/blocklists.md) describes it. Default true.",
			},
		},
	}
}

func fromEnvironment(argument string) string {
	return fmt.Sprintf(" Defaults to the environment variable `%s`.", variableFor(argument))
}

func text(description string, validators ...validator.String) schema.StringAttribute {
	return schema.StringAttribute{Optional: true, MarkdownDescription: description, Validators: validators}
}

func texts(description string, each ...validator.String) schema.ListAttribute {
	return schema.ListAttribute{
		Optional:            true,
		ElementType:         types.StringType,
		MarkdownDescription: description,
		Validators:          []validator.List{listvalidator.ValueStringsAre(each...)},
	}
}

func secret(description string) schema.StringAttribute {
	return schema.StringAttribute{Optional: true, Sensitive: true, MarkdownDescription: description}
}

func count(least int64, description string) schema.Int64Attribute {
	return schema.Int64Attribute{
		Optional:            true,
		MarkdownDescription: description,
		Validators:          []validator.Int64{int64validator.Between(least, math.MaxInt32)},
	}
}
