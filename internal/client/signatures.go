package client

import (
	"context"
	"net/url"

	"terraform-provider-threatintel/internal/client/wire"
)

// Signature is a rule by which intrusion sensors know an attack.
type Signature struct {
	ID          wire.Text   `json:"pamid" tfsdk:"pamid" doc:"The service's number for the signature, as text."`
	Name        wire.Text   `json:"pamName" tfsdk:"pam_name" doc:"Name that sensors report."`
	Summary     wire.Text   `json:"shortDesc" tfsdk:"short_description" doc:"What it detects, in one line."`
	Description wire.Text   `json:"description" tfsdk:"description" doc:"What it detects, in full."`
	Category    wire.Text   `json:"category" tfsdk:"category" doc:"Kind of attack that it detects."`
	Priority    wire.Number `json:"priority" tfsdk:"priority" doc:"Priority that the service gives it."`
	Released    wire.Time   `json:"releaseDate" tfsdk:"release_date" doc:"When it was first shipped."`
	Updated     wire.Text   `json:"updated" tfsdk:"updated" doc:"The service's field of this name as text, since its type is not known."`
	Products    []struct {
		Name     wire.Text `json:"prodname" tfsdk:"name" doc:"Name of the product."`
		Version  wire.Text `json:"prodversion" tfsdk:"version" doc:"Version or update that brought the signature."`
		Released wire.Time `json:"releasedate" tfsdk:"release_date" doc:"When that was shipped."`
	} `json:"products_containing" tfsdk:"products_containing" doc:"Products that have the signature."`
	ProtectsAgainst coveredFlaw `json:"protects_against" tfsdk:"protects_against" doc:"The flaw that it was written for."`
	Covers          struct {
		Total wire.Integer  `json:"total_rows" tfsdk:"total_rows" doc:"Number of flaws, which may be more than are listed."`
		Rows  []coveredFlaw `json:"rows" tfsdk:"rows" doc:"The flaws that the service lists."`
	} `json:"covers" tfsdk:"covers" doc:"The flaws whose exploits it detects."`
}

type coveredFlaw struct {
	ID        wire.Integer `json:"xfdbid" tfsdk:"xfdbid" doc:"Number of the entry, which threatintel_vulnerabilities reads."`
	Title     wire.Text    `json:"title" tfsdk:"title" doc:"The product and the flaw, in one line."`
	Reported  wire.Time    `json:"reported" tfsdk:"reported" doc:"When the flaw was made known."`
	RiskLevel wire.Number  `json:"risk_level" tfsdk:"risk_level" doc:"Base severity from 0 to 10."`
}

func (s Signature) wellFormed() bool { return s.ID.Valid || s.Name.Valid }

// SignatureQuery selects signatures by one of its first three fields.
type SignatureQuery struct {
	ID, Text, Update string
	Limit            int
}

// FindSignatures reads up to q.Limit signatures.
func (c *Client) FindSignatures(ctx context.Context, q SignatureQuery) (Rows[Signature], error) {
	switch {
	case q.Text != "":
		return search[Signature](ctx, c, threatAPI("signatures", "fulltext").with(url.Values{"q": {q.Text}}), q.Limit)
	case q.Update != "":
		return search[Signature](ctx, c, threatAPI("signatures", "xpu", q.Update), q.Limit)
	}
	return oneHit(get[Signature](ctx, c, threatAPI("signatures", q.ID)))
}
