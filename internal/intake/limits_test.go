package intake_test

import (
	"errors"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/intake/record"
)

func TestAListOfTooManyValuesIsRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads half a million lines")
	}
	data := []byte(strings.Repeat("192.0.2.0/24\n", record.MaxWeight/10+1))
	if _, err := (intake.Policy{}).Read(intake.Source{Data: data}); !errors.Is(err, record.ErrTooMany) {
		t.Errorf("got %v", err)
	}
}

func TestFloodsThatGiveNoValuesAreRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads millions of items")
	}
	for want, text := range map[string]string{
		"5 million lines": strings.Repeat("a\n", record.MaxWeight+1),
		"250000 words":    "192.0.2.1\n" + strings.Repeat("a ", 250_001),
		"3000000 values":  `["a"` + strings.Repeat(",0", 3_000_000) + "]",
	} {
		if _, err := (intake.Policy{}).Read(intake.Source{Data: []byte(text)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want the limit of %s", err, want)
		}
	}
}
