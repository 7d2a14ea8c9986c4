package datasources

import (
	"reflect"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-threatintel/internal/client/wire"
)

func TestAnEncodedStateHoldsEveryKindOfValue(t *testing.T) {
	type row struct {
		Score wire.Optional[float64] `tfsdk:"score"`
	}
	type result struct {
		Name    string                   `tfsdk:"name"`
		Text    string                   `tfsdk:"text"`
		Count   int64                    `tfsdk:"count"`
		Flag    bool                     `tfsdk:"flag"`
		Absent  wire.Optional[string]    `tfsdk:"absent"`
		Seen    wire.Optional[time.Time] `tfsdk:"seen"`
		Rows    []row                    `tfsdk:"rows"`
		Lists   map[string][]string      `tfsdk:"lists"`
		NoNames map[string]int           `tfsdk:"no_names"`
	}
	s := shapeOf(reflect.TypeFor[result]())
	stateType := s.attrType.TerraformType(t.Context())
	fromJSON := func(text string) tftypes.Value {
		value, err := tfprotov6.DynamicValue{JSON: []byte(text)}.Unmarshal(stateType)
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
	var config map[string]tftypes.Value
	if err := fromJSON(`{"name": "As Given"}`).As(&config); err != nil {
		t.Fatal(err)
	}

	state, err := s.encodeState(config, reflect.ValueOf(result{
		Name: "as given", Text: "bücher", Count: -1 << 40, Flag: true,
		Seen:  wire.Some(time.Date(2026, 1, 31, 10, 0, 0, 0, time.FixedZone("", 3600))),
		Rows:  []row{{wire.Some(6.9)}, {wire.Some(7.0)}, {wire.Some(0.5)}, {}},
		Lists: map[string][]string{"some": {"a", ""}, "none": nil},
	}))
	if err != nil {
		t.Fatal(err)
	}
	got, err := state.Unmarshal(stateType)
	want := fromJSON(`{"name": "As Given", "text": "bücher", "count": -1099511627776, "flag": true, "seen": "2026-01-31T09:00:00Z",
		"rows": [{"score": 6.9}, {"score": 7}, {"score": 0.5}, {}], "lists": {"some": ["a", ""], "none": []}, "no_names": {}}`)
	if err != nil || !got.Equal(want) {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
}
