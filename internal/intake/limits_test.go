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
