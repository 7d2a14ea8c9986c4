package client

import (
	"context"
	"net/netip"
	"slices"
	"strconv"

	"terraform-provider-threatintel/internal/client/wire"
	"terraform-provider-threatintel/internal/indicator"
)

// Assessment is what the service holds about an address or a block at one time.
type Assessment struct {
	Score                wire.Number            `json:"score" tfsdk:"score" doc:"Risk from 1 (lowest) to 10, which may be fractional."`
	Categories           map[string]wire.Number `json:"cats" tfsdk:"categories" doc:"Confidence in percent, by category name."`
	CategoryDescriptions map[string]wire.Text   `json:"categoryDescriptions" tfsdk:"category_descriptions" doc:"What each category means."`
	Reason               wire.Text              `json:"reason" tfsdk:"reason" doc:"Short name of the evidence behind the score."`
	ReasonDescription    wire.Text              `json:"reasonDescription" tfsdk:"reason_description" doc:"That evidence in a sentence."`
	Tags                 wire.Names             `json:"tags" tfsdk:"tags" doc:"Labels that users of the service attached."`
	Geo                  struct {
		Country     wire.Text `json:"country" tfsdk:"country" doc:"Name of the country where the address is located."`
		CountryCode wire.Text `json:"countrycode" tfsdk:"country_code" doc:"Two-letter code of that country."`
	} `json:"geo" tfsdk:",inline"`
}

// IPEntry is a dated assessment, of a subnet or from an address's history.
type IPEntry struct {
	Assessment    `tfsdk:",inline"`
	IP            wire.Address `json:"ip" tfsdk:"ip" doc:"Address or CIDR block that was assessed."`
	Subnet        wire.Address `json:"subnet" tfsdk:"subnet" doc:"CIDR block that the entry covers."`
	Created       wire.Time    `json:"created" tfsdk:"created" doc:"When the entry was made."`
	Deleted       wire.Flag    `json:"deleted" tfsdk:"deleted" doc:"Whether the entry has been withdrawn."`
	ReasonRemoved wire.Text    `json:"reason_removed" tfsdk:"reason_removed" doc:"What the service noted when it withdrew the reason."`
	ASNs          map[string]struct {
		Company wire.Text    `json:"Company" tfsdk:"company" doc:"Holder of the autonomous system."`
		CIDR    wire.Integer `json:"cidr" tfsdk:"cidr" doc:"Prefix length of the announced block."`
		Removed wire.Flag    `json:"removed" tfsdk:"removed" doc:"Whether the announcement has ended."`
	} `json:"asns" tfsdk:"asns" doc:"Autonomous systems that announce the block, by number."`
}

// IPReport is the reputation of one address.
type IPReport struct {
	Assessment `tfsdk:",inline"`
	IP         wire.Text `json:"ip"`
	Subnets    []IPEntry `json:"subnets" tfsdk:"subnets" doc:"Assessments of the blocks that hold the address."`
	History    []IPEntry `json:"history" tfsdk:"history" doc:"Earlier assessments, where the service includes them."`
}

func (r IPReport) wellFormed() bool { return r.IP.Valid || r.Score.Valid || r.Categories != nil }

func ipReportRequest(addr netip.Addr) request { return threatAPI("ipr", addr.String()) }

// IPReport looks one address up.
func (c *Client) IPReport(ctx context.Context, addr netip.Addr) (IPReport, error) {
	return get[IPReport](ctx, c, ipReportRequest(addr))
}

// ASNNetworks returns the blocks that an autonomous system announces: IPv4 first, sorted, each once.
func (c *Client) ASNNetworks(ctx context.Context, asn uint32) ([]netip.Prefix, error) {
	r := threatAPI("ipr", "asn", "ASN"+strconv.FormatUint(uint64(asn), 10))
	networks, err := getList[wire.Address](ctx, c, r, "networks")
	if err != nil {
		return nil, err
	}
	blocks := make([]netip.Prefix, len(networks))
	for i, network := range networks {
		if blocks[i], err = indicator.ParseBlock(network.Value); err != nil {
			return nil, r.unusable("%q is not a network", c.Redact(network.Value))
		}
	}
	slices.SortFunc(blocks, netip.Prefix.Compare)
	return slices.Compact(blocks), nil
}
