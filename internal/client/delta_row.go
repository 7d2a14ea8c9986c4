package client

import (
	"encoding/binary"
	"net/netip"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"terraform-provider-threatintel/internal/client/wire"
	"terraform-provider-threatintel/internal/indicator"
)

// DeltaRow is kept small, since a base may hold a million.
type DeltaRow struct {
	IP      Block       `json:"ip" tfsdk:"ip" doc:"Address or CIDR block that was scored."`
	Score   wire.Number `json:"score" tfsdk:"score" doc:"Risk in this category, from 1 (lowest) to 10."`
	Created Moment      `json:"created" tfsdk:"created" doc:"When the score was given."`
}

// Blank implements wire.Row.
func (r *DeltaRow) Blank() bool { return *r == DeltaRow{} }

// UnmarshalJSONFrom implements json.UnmarshalerFrom. It does what the tags say, without the cost of reflection for each field.
func (r *DeltaRow) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '{' {
		return decoder.SkipValue() // The row stays blank, which is an error.
	}
	return wire.EachField(decoder, func(name []byte) error {
		switch {
		case wire.IsNamed(name, "ip"):
			return wire.ReadValue(decoder, &r.IP)
		case wire.IsNamed(name, "score"):
			return wire.ReadValue(decoder, &r.Score)
		case wire.IsNamed(name, "created"):
			return wire.ReadValue(decoder, &r.Created)
		}
		return wire.ReadValue(decoder, nil)
	})
}

// Block is an address or a CIDR block. Unlike netip.Prefix it holds no pointer, so the garbage collector skips a base's rows.
type Block struct {
	Addr  [16]byte // IPv4 in its mapped form
	Bits  uint8
	Valid bool // false if the service left it out
}

// UnmarshalJSON implements json.Unmarshaler.
func (b *Block) UnmarshalJSON(data []byte) error {
	// The usual spelling is read with no allocation.
	if number, usual := indicator.CanonicalIPv4(string(wire.Unquoted(data))); usual {
		*b = Block{Addr: [16]byte{10: 0xff, 11: 0xff}, Bits: 32, Valid: true}
		binary.BigEndian.PutUint32(b.Addr[12:], number)
		return nil
	}
	var text wire.Text
	if err := text.UnmarshalJSON(data); err != nil || text.Value == "" {
		return err
	}
	prefix, err := indicator.ParseBlock(text.Value)
	*b = Block{Addr: prefix.Addr().As16(), Bits: uint8(prefix.Bits()), Valid: err == nil} //nolint:gosec // At most 128.
	return err
}

// Prefix is for a Block that is valid.
func (b Block) Prefix() netip.Prefix {
	return netip.PrefixFrom(netip.AddrFrom16(b.Addr).Unmap(), int(b.Bits))
}

// Get returns the canonical form, in which a single address has no prefix length.
func (b Block) Get() (string, bool) {
	if prefix := b.Prefix(); prefix.IsSingleIP() {
		return prefix.Addr().String(), b.Valid
	}
	return b.Prefix().String(), b.Valid
}

// Moment is a Time in a quarter of the space. It is 0 if the service left it out.
type Moment struct{ UnixMicro int64 }

// UnmarshalJSON implements json.Unmarshaler.
func (m *Moment) UnmarshalJSON(data []byte) error {
	// The usual spelling is read with no allocation.
	if usual := (time.Time{}); data[0] == '"' && usual.UnmarshalJSON(data) == nil {
		m.UnixMicro = usual.UnixMicro()
		return nil
	}
	var instant wire.Time
	err := instant.UnmarshalJSON(data)
	if instant.Valid {
		m.UnixMicro = instant.Value.UnixMicro()
	}
	return err
}

// Get returns the time and whether the service gave one.
func (m Moment) Get() (time.Time, bool) { return time.UnixMicro(m.UnixMicro), m.UnixMicro != 0 }
