package client

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"terraform-provider-threatintel/internal/client/wire"
)

// Collection is a collection's record. Lists and searches fill only some of its fields.
type Collection struct {
	ID      wire.Text `json:"caseFileID" tfsdk:"id" doc:"The service's identifier for the collection."`
	Title   wire.Text `json:"title" tfsdk:"title" doc:"Name shown in the console. It need not be unique."`
	Created wire.Time `json:"created" tfsdk:"created" doc:"When the collection was made."`
	Owner   Owner     `json:"owner" tfsdk:"owner" doc:"The user to whom the collection belongs."`

	Shared wire.Text `json:"shared" tfsdk:"shared" doc:"public, shared or off. A private search gives shared for a public one too."`

	Writable  wire.Flag  `json:"writable" tfsdk:"writable" doc:"Whether this account may add to it."`
	Deletable wire.Flag  `json:"deletable" tfsdk:"deletable" doc:"Whether this account may delete it."`
	Mine      wire.Flag  `json:"mine" tfsdk:"mine" doc:"Whether this account owns it."`
	Links     wire.Names `json:"links" tfsdk:"links" doc:"Ids of the linked collections that the record names."`
	Tags      wire.Names `json:"tags" tfsdk:"tags" doc:"Labels that users of the service attached."`
	TLPColor  struct {
		Name          wire.Text `json:"tlpColorName" tfsdk:"name" doc:"Level by name, such as TLP_GREEN or TLP_NOT_SPECIFIED."`
		Code          wire.Text `json:"tlpColorCode" tfsdk:"code" doc:"Level as a colour, such as green or NO_COLOR."`
		IsUserDefined wire.Flag `json:"tlpIsUserDefined" tfsdk:"is_user_defined" doc:"Whether a user chose the level."`
	} `json:"tlpColor" tfsdk:"tlp_color" doc:"Traffic Light Protocol level of the collection. Its fields are null where it has none."`
	Contents struct {
		Wiki    wire.Text `json:"wiki" tfsdk:"wiki" doc:"Free text that describes the collection."`
		Reports []Report  `json:"reports" tfsdk:"reports" doc:"Reports in the record. It may be empty though the collection has some."`
	} `json:"contents" tfsdk:",inline"`
	ReportCounts reportCounts `json:"reports" tfsdk:"report_counts" doc:"Number of reports by type, which only lists give."`
	NPeople      wire.Integer `json:"nPeople" tfsdk:"n_people" doc:"Number of users that it is shared with."`
	NGroups      wire.Integer `json:"nGroups" tfsdk:"n_groups" doc:"Number of groups that it is shared with."`
	TotalVotes   wire.Integer `json:"totalVotes" tfsdk:"total_votes" doc:"Votes from users, which only searches give."`
}

func (c Collection) wellFormed() bool { return c.ID.Value != "" }

// UnmarshalJSON brings the fields that the service spells in two ways into one shape.
func (c *Collection) UnmarshalJSON(data []byte) error {
	type fields Collection
	record := struct {
		*fields
		Writeable wire.Flag `json:"writeable"`
	}{fields: (*fields)(c)}
	if err := wire.Unmarshal(data, &record); err != nil {
		return err
	}
	c.Writable = cmp.Or(record.Writeable, c.Writable)
	switch c.Shared.Value = strings.ToLower(c.Shared.Value); c.Shared.Value {
	case "true":
		c.Shared.Value = "shared"
	case "false":
		c.Shared.Value = "off"
	}
	return nil
}

// IsPublic reports whether anyone can see the collection.
func (c Collection) IsPublic() bool { return c.Shared.Value == "public" }

// Owner is a collection's owner.
type Owner struct {
	UserID   wire.Text `json:"userid" tfsdk:"user_id" doc:"The service's identifier for the user."`
	Name     wire.Text `json:"name" tfsdk:"name" doc:"Name that the user goes by. Group lists leave it out."`
	Verified wire.Text `json:"verified" tfsdk:"verified" doc:"Mark of a verified expert; null for other users."`
}

// UnmarshalJSON takes an object with userid or uuid, or the bare id that group lists give.
func (o *Owner) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return o.UserID.UnmarshalJSON(data)
	}
	type fields Owner
	record := struct {
		*fields
		UUID wire.Text `json:"uuid"`
	}{fields: (*fields)(o)}
	err := wire.Unmarshal(data, &record)
	o.UserID = cmp.Or(o.UserID, record.UUID)
	return err
}

// Report is a report key as the service shows it, in whatever spelling.
type Report struct {
	Type  wire.Text `json:"type" tfsdk:"type" doc:"Kind of report: IP, URL, MAL or VUL."`
	Title wire.Text `json:"title" tfsdk:"title" doc:"The address, URL, hash or CVE, as the service spells it."`
}

// UnmarshalJSONFrom takes the forms that a report may have, since none has been recorded.
func (r *Report) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '{' {
		return wire.ReadValue(decoder, &r.Title)
	}
	return wire.EachField(decoder, func(name []byte) error {
		switch {
		case wire.IsNamed(name, "type"):
			return wire.ReadValue(decoder, &r.Type)
		case wire.IsNamed(name, "title"), wire.IsNamed(name, "value") && !r.Title.Valid:
			return wire.ReadValue(decoder, &r.Title)
		}
		return wire.ReadValue(decoder, nil)
	})
}

// reportCounts ignores anything but a small object: no other shape is known to hold counts.
type reportCounts map[string]wire.Integer

func (r *reportCounts) UnmarshalJSON(data []byte) error {
	if data[0] != '{' || len(data) > 1<<16 {
		return nil
	}
	return wire.Unmarshal(data, (*map[string]wire.Integer)(r))
}
