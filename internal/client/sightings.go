package client

import (
	"context"
	"net/netip"
	"strings"

	"terraform-provider-threatintel/internal/client/wire"
)

// IPHistory lists the earlier assessments of an address.
func (c *Client) IPHistory(ctx context.Context, addr netip.Addr) ([]IPEntry, error) {
	return getList[IPEntry](ctx, c, threatAPI("ipr", "history", addr.String()), "history")
}

// IPMalware lists the malware that was seen at an address.
func (c *Client) IPMalware(ctx context.Context, addr netip.Addr) ([]Sighting, error) {
	return getList[Sighting](ctx, c, threatAPI("ipr", "malware", addr.String()), "malware")
}

// Family is the known samples of a malware family, or of all that match a pattern.
type Family struct {
	Names     wire.Names `json:"family" tfsdk:"families" doc:"Family names that the service gives for the list as a whole."`
	FirstSeen wire.Time  `json:"firstseen" tfsdk:"first_seen" doc:"When a sample was first seen."`
	LastSeen  wire.Time  `json:"lastseen" tfsdk:"last_seen" doc:"When a sample was last seen."`

	Count wire.Integer `json:"count" tfsdk:"sample_count" doc:"Number of samples that the service counts, which may be more than it lists."`

	Samples []struct {
		Type     wire.Text   `json:"type" tfsdk:"type" doc:"Hash algorithm of the sample's report, such as md5."`
		MD5      wire.Digest `json:"md5" tfsdk:"md5" doc:"MD5 hash of the sample."`
		Created  wire.Time   `json:"created" tfsdk:"created" doc:"When the sample's report was made."`
		Family   wire.Names  `json:"family" tfsdk:"family" doc:"Families that the sample belongs to."`
		MIMEType wire.Text   `json:"mimetype" tfsdk:"mimetype" doc:"Media type of the sample. Only a search with * gives it."`
	} `json:"malware" tfsdk:"samples" doc:"The samples that the service lists."`

	Truncated bool `json:"-" tfsdk:"truncated" doc:"Whether the service counts more samples than it lists. It offers no further page."`
}

func (f Family) wellFormed() bool { return f.Samples != nil || f.Count.Valid }

// MalwareFamily lists a family's samples. A * in the name stands for any text.
func (c *Client) MalwareFamily(ctx context.Context, name string) (Family, error) {
	search := "family"
	if strings.Contains(name, "*") {
		search = "familyext"
	}
	family, err := getCounted(ctx, c, threatAPI("malware", search, name), func(f Family) int { return len(f.Samples) })
	family.Truncated = family.Count.Value > int64(len(family.Samples))
	return family, err
}
