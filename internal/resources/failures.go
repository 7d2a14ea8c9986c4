package resources

import (
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
)

// errNullList is for a list that had rows before. A service may give null for an empty list, but also when it fails.
var errNullList = errors.New("the service gave null for a list that had rows before, which does not prove that they are gone. Run again. " +
	"If the list really is empty, run `terraform state rm` with this resource's address, and apply")

// failed reports a client's error, if there is one.
func failed(diags *diag.Diagnostics, action string, err error) bool {
	if err != nil {
		diags.Append(diagnose.Error(action, err))
	}
	return err != nil
}

// writeFailed is failed for a write, which may have taken effect all the same.
func writeFailed(diags *diag.Diagnostics, action string, err error) {
	cause := diagnose.Error(action, err)
	if client.OutcomeOf(err) != client.NotKnown {
		diags.Append(cause)
		return
	}
	diags.AddError(cause.Summary(), cause.Detail()+"\n\nThe last request may have taken effect, so it was not repeated. "+
		"The next apply first asks what the collection holds, and sends only what it does not show.")
}

// warnOfReadBack reports a read that failed after a write succeeded. An error would have the write repeated.
func warnOfReadBack(diags *diag.Diagnostics, id string, err error) {
	cause := diagnose.Error("read it back", err)
	diags.AddWarning("Written to collection "+id+", but not read back",
		"The write succeeded and is recorded; the next refresh reads it. "+cause.Summary()+". "+cause.Detail())
}
