package wire_test

import (
	"encoding/json"
	"testing"

	"terraform-provider-threatintel/internal/client/wire"
)

func TestTextReadsStringsAsJSONDoes(t *testing.T) {
	for _, literal := range []string{`""`, `"plain"`, `"Zürich"`, `"a\"b\\c\/\n\u00e9"`, "\"not UTF-8: \xff\""} {
		var (
			got  wire.Text
			want string
		)
		if json.Unmarshal([]byte(literal), &got) != nil || json.Unmarshal([]byte(literal), &want) != nil ||
			got.Value != want || !got.Valid {
			t.Errorf("%s gave %+v, want %q", literal, got, want)
		}
	}
}

func TestAddressKeepsItsBlock(t *testing.T) {
	for text, want := range map[string]string{
		"192.0.2.7/24":                           "192.0.2.7/24",
		"::ffff:192.0.2.0/120":                   "192.0.2.0/24",
		"0x00000000000000000000ffffc0000200/120": "192.0.2.0/24",
		"0x00000000000000000000ffffc0000200/24":  "192.0.2.0/24",
		"2001:0DB8::/100":                        "2001:db8::/100",
		"192.0.2.0/100":                          "192.0.2.0/100", // no block, and surely not a /4
	} {
		var got wire.Address
		if err := json.Unmarshal([]byte(`"`+text+`"`), &got); err != nil || got.Value != want {
			t.Errorf("%s gave %q, %v; want %s", text, got.Value, err, want)
		}
	}
}
