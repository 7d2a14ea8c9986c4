package client

import (
	"context"

	"terraform-provider-threatintel/internal/client/wire"
)

// URLRating is the service's verdict on a URL or a domain.
type URLRating struct {
	Score wire.Number `json:"score" tfsdk:"score" doc:"Risk from 1 (lowest) to 10. Null for a known URL that has no score."`

	Categories wire.TrueKeys `json:"cats" tfsdk:"categories" doc:"Categories that the URL is in, sorted."`

	CategoryDescriptions map[string]wire.Text `json:"categoryDescriptions" tfsdk:"category_descriptions" doc:"What each category means."`
}

// URLReport is the reputation of a URL.
type URLReport struct {
	Result struct {
		URLRating `tfsdk:",inline"`

		URL wire.Text `json:"url" tfsdk:"rated_url" doc:"URL that the verdict is for. It may be only the domain of the one asked about."`
	} `json:"result" tfsdk:",inline"`
	Associated []struct {
		URLRating `tfsdk:",inline"`
		URL       wire.Text `json:"url" tfsdk:"url" doc:"The related URL or domain."`
	} `json:"associated" tfsdk:"associated" doc:"Verdicts on related URLs, such as the parent domain."`
	Tags wire.Names `json:"tags" tfsdk:"tags" doc:"Labels that users of the service attached."`
}

func (r URLReport) wellFormed() bool { return r.Result.URL.Valid || r.Result.Score.Valid }

func urlReportRequest(url string) request { return threatAPI("url", url) }

// URLReport looks a URL or a domain up.
func (c *Client) URLReport(ctx context.Context, url string) (URLReport, error) {
	return get[URLReport](ctx, c, urlReportRequest(url))
}

// DNS is the live and the passive records of a name or an address.
type DNS struct {
	A    []wire.Address `json:"A" tfsdk:"a" doc:"IPv4 addresses that the name resolves to."`
	AAAA []wire.Address `json:"AAAA" tfsdk:"aaaa" doc:"IPv6 addresses that the name resolves to."`
	TXT  []wire.Names   `json:"TXT" tfsdk:"txt" doc:"Text records, each as the list of strings that make it up."`
	MX   []struct {
		Exchange wire.Text    `json:"exchange" tfsdk:"exchange" doc:"Host that takes the mail."`
		Priority wire.Integer `json:"priority" tfsdk:"priority" doc:"Order in which the hosts are tried, lowest first."`
	} `json:"MX" tfsdk:"mx" doc:"Mail servers of the name."`
	RDNS    wire.Names `json:"RDNS" tfsdk:"rdns" doc:"Names that the address resolves back to."`
	Passive struct {
		Query   wire.Address `json:"query" tfsdk:"query" doc:"Name or address that the records are for."`
		Records []struct {
			Value      wire.Address `json:"value" tfsdk:"value" doc:"Name or address that was seen."`
			Type       wire.Text    `json:"type" tfsdk:"type" doc:"Kind of value: ip or url."`
			RecordType wire.Text    `json:"recordType" tfsdk:"record_type" doc:"Type of the DNS record, such as A."`
			First      wire.Time    `json:"first" tfsdk:"first" doc:"When the answer was first seen."`
			Last       wire.Time    `json:"last" tfsdk:"last" doc:"When the answer was last seen."`
		} `json:"records" tfsdk:"records" doc:"The answers that were seen."`
	} `json:"Passive" tfsdk:"passive" doc:"Answers that the service's sensors saw in the past."`

	TotalRows wire.Integer `json:"total_rows" tfsdk:"total_rows" doc:"Rows that the service counts, which may be more than it lists."`

	// Every field is optional, so only this tells a gateway's error from an empty answer.
	Status wire.Text
}

func (d DNS) wellFormed() bool { return d.HasRecords() || !d.Status.Valid }

// HasRecords reports whether there is a record of any kind.
func (d DNS) HasRecords() bool {
	return len(d.A)+len(d.AAAA)+len(d.TXT)+len(d.MX)+len(d.RDNS)+len(d.Passive.Records) > 0
}

// Resolve looks up the DNS records of a name, a URL or an address.
func (c *Client) Resolve(ctx context.Context, query string) (DNS, error) {
	return get[DNS](ctx, c, threatAPI("resolve", query))
}

// Whois is the registration of a domain or an address.
type Whois struct {
	CreatedDate   wire.Time `json:"createdDate" tfsdk:"created_date" doc:"When it was registered."`
	UpdatedDate   wire.Time `json:"updatedDate" tfsdk:"updated_date" doc:"When the registration last changed."`
	ExpiresDate   wire.Time `json:"expiresDate" tfsdk:"expires_date" doc:"When the registration runs out."`
	ContactEmail  wire.Text `json:"contactEmail" tfsdk:"contact_email" doc:"E-mail address given in the registration."`
	RegistrarName wire.Text `json:"registrarName" tfsdk:"registrar_name" doc:"Company through which it was registered."`
	Contacts      []struct {
		Type         wire.Text `json:"type" tfsdk:"type" doc:"Role of the contact, such as registrant."`
		Name         wire.Text `json:"name" tfsdk:"name" doc:"Person or office that is named."`
		Organization wire.Text `json:"organization" tfsdk:"organization" doc:"Body that the contact belongs to."`
		Country      wire.Text `json:"country" tfsdk:"country" doc:"Country of the contact's address."`
	} `json:"contact" tfsdk:"contacts" doc:"The parties that the registration names."`
}

func (w Whois) wellFormed() bool {
	return w.CreatedDate.Valid || w.UpdatedDate.Valid || w.ExpiresDate.Valid ||
		w.ContactEmail.Valid || w.RegistrarName.Valid || w.Contacts != nil
}

// Whois looks up who registered a domain or an address.
func (c *Client) Whois(ctx context.Context, host string) (Whois, error) {
	return get[Whois](ctx, c, threatAPI("whois", host))
}

// Vulnerability is an entry in the service's database of flaws.
type Vulnerability struct {
	ID          wire.Integer `json:"xfdbid" tfsdk:"xfdbid" doc:"The service's number for the entry."`
	Title       wire.Text    `json:"title" tfsdk:"title" doc:"The product and the flaw, in one line."`
	Description wire.Text    `json:"description" tfsdk:"description" doc:"What the flaw is and how it is exploited."`
	RiskLevel   wire.Number  `json:"risk_level" tfsdk:"risk_level" doc:"Base severity from 0 to 10."`

	TemporalScore wire.Number `json:"temporal_score" tfsdk:"temporal_score" doc:"Severity once known exploits and fixes are weighed."`

	CVSS map[string]wire.Text `json:"cvss" tfsdk:"cvss" doc:"CVSS metrics under the service's names for them, which vary with the version."`

	Remedy        wire.Text  `json:"remedy" tfsdk:"remedy" doc:"How to fix or avoid the flaw."`
	Reported      wire.Time  `json:"reported" tfsdk:"reported" doc:"When the flaw was made known."`
	StandardCodes wire.Names `json:"stdcode" tfsdk:"stdcode" doc:"Identifiers of the flaw elsewhere, CVE ids among them."`

	PlatformsAffected wire.Names `json:"platforms_affected" tfsdk:"platforms_affected" doc:"Products and versions that have the flaw."`

	Exploitability wire.Text `json:"exploitability" tfsdk:"exploitability" doc:"Maturity of known exploits, such as Unproven."`
	Consequences   wire.Text `json:"consequences" tfsdk:"consequences" doc:"What an attacker achieves, such as Gain Access."`
}

// Vulnerabilities lists the entries for a CVE id.
func (c *Client) Vulnerabilities(ctx context.Context, cve string) ([]Vulnerability, error) {
	return getList[Vulnerability](ctx, c, threatAPI("vulnerabilities", "search", cve), "rows")
}
