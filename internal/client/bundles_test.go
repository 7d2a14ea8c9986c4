package client_test

import (
	"testing"

	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func TestReportIsFoundAmongObjectsOfAnyShape(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, sandbox.Quirks{})
	answerInTurn(s, "/details/b", sandbox.Fault{Body: `{"type": "bundle", "objects": [
		{"type": "x-note", "id": "x-note--b", "published": true},
		{"type": "report", "id": "report--a", "name": "Cited"},
		{"type": "report", "id": "report--b", "name": "Asked for"}]}`})
	if got, _, err := clientOf(t, s, 0).ReportByID(t.Context(), "b", ""); err != nil || got.Name.Value != "Asked for" {
		t.Errorf("got %+v, %v", got, err)
	}
}
