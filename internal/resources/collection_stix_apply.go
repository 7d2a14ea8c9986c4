package resources

import (
	"bytes"
	"context"
	"crypto/md5" //nolint:gosec // To recognise a file by the service's own checksum.
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/client/wire"
	"terraform-provider-threatintel/internal/intake/indicatorfile"
)

const (
	statusAdopted  = "adopted"
	statusWithheld = "(withheld)"
)

// checksums are those by which an attachment is known as the file.
type checksums struct {
	SHA256 []string `json:"sha256"`
	MD5    []string `json:"md5"`
}

// checksumsEntry lets a refresh find an attachment that shows late, without the file.
const checksumsEntry privateEntry[checksums] = "checksums"

// checksumsOf covers both kinds of line end, since the earlier upload may have come from another system's checkout.
func checksumsOf(data []byte) checksums {
	unix := bytes.ReplaceAll(bytes.TrimPrefix(data, []byte("\uFEFF")), []byte("\r\n"), []byte("\n"))
	var sums checksums
	for _, form := range [][]byte{data, unix, bytes.ReplaceAll(unix, []byte("\n"), []byte("\r\n"))} {
		sums.SHA256 = append(sums.SHA256, fmt.Sprintf("%x", sha256.Sum256(form)))
		sums.MD5 = append(sums.MD5, fmt.Sprintf("%x", md5.Sum(form))) //nolint:gosec // As above.
	}
	return sums
}

func (c checksums) match(holding client.Holding) bool {
	if holding.SHA256.Valid {
		return slices.Contains(c.SHA256, holding.SHA256.Value)
	}
	return slices.Contains(c.MD5, holding.MD5.Value)
}

// sameFile compares the forms with Unix line ends.
func (c checksums) sameFile(other checksums) bool { return c.SHA256[1] == other.SHA256[1] }

func (r *collectionSTIX) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan stixModel
	if resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...); resp.Diagnostics.HasError() {
		return
	}
	if r.apply(ctx, &plan, resp.Private, &resp.Diagnostics); !resp.Diagnostics.HasError() {
		resp.Diagnostics.Append(resp.State.Set(ctx, plan)...)
	}
}

func (r *collectionSTIX) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var plan, prior stixModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	resp.Diagnostics.Append(req.State.Get(ctx, &prior)...)
	if !resp.Diagnostics.HasError() && !plan.ContentSHA256.Equal(prior.ContentSHA256) {
		r.apply(ctx, &plan, resp.Private, &resp.Diagnostics)
	}
	if !resp.Diagnostics.HasError() {
		resp.Diagnostics.Append(resp.State.Set(ctx, plan)...)
	}
}

// apply checks and sends one reading of the file, so that what was checked is what is sent.
func (r *collectionSTIX) apply(ctx context.Context, plan *stixModel, private privateState, diags *diag.Diagnostics) {
	in, data := plan.document(diags)
	if in == nil {
		return
	}
	if indicatorfile.TextSHA256(data) != plan.ContentSHA256.ValueString() {
		changedSincePlan(in.at, diags)
		return
	}
	if r.checkTarget(ctx, plan, in, diags); diags.HasError() {
		return
	}

	sums := checksumsOf(data)
	if r.upload(ctx, plan, in, data, sums, diags); !diags.HasError() {
		checksumsEntry.save(ctx, private, sums, diags)
	}
}

func (r *collectionSTIX) upload(ctx context.Context, plan *stixModel, in *input, data []byte, sums checksums, diags *diag.Diagnostics) {
	id := plan.CollectionID.ValueString()
	held, unlock, err := r.run.openCollection(ctx, id)
	if failed(diags, "list the attachments of collection "+id+" before uploading", err) {
		return
	}
	defer unlock()

	plan.Status = types.StringValue(statusAdopted)
	isShown := func() bool {
		file, shown := held.file(sums)
		plan.AttachmentID = optionalString(file.ID)
		return shown
	}
	if isShown() || slices.ContainsFunc(held.sentFiles, sums.sameFile) {
		return
	}

	status, err := r.client.UploadSTIX(ctx, id, plan.uploadName(), data)
	held.record.current = false // The service may make keys of the file.
	if err == nil {
		plan.Status, held.sentFiles = statusToKeep(status, in), append(held.sentFiles, sums)
		if err := held.readBackFile(ctx, sums); err != nil {
			warnOfReadBack(diags, id, client.WithoutMessage(err))
		}
		isShown()
		return
	}
	if !client.SurelyRefused(err) {
		if held.list(ctx) == nil && isShown() {
			return // Only the answer was lost.
		}
		held.current = false // The upload may yet land.
	}
	if in.confidential() {
		err = client.WithoutMessage(err)
	}
	writeFailed(diags, "upload "+in.Name+" to collection "+id, err)
}

var (
	oneWord    = regexp.MustCompile(`^[A-Za-z]{0,20}$`)
	plainWords = regexp.MustCompile(`^[A-Za-z ]*\.?$`)
)

// statusToKeep withholds a status that could repeat a part of a confidential file. Plain words hold no indicator, but may be a title.
func statusToKeep(status wire.Text, in *input) types.String {
	if in.TLP.Restricted() && !oneWord.MatchString(status.Value) || in.sensitive && !plainWords.MatchString(status.Value) {
		return types.StringValue(statusWithheld)
	}
	return optionalString(status)
}

// Read plans the upload again only if an attachment that the service once showed is gone.
func (r *collectionSTIX) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var state stixModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	sums := checksumsEntry.load(ctx, req.Private, &resp.Diagnostics)
	if r.refreshCollection(ctx, state.CollectionID, resp) == nil {
		return
	}

	state.correctResults()
	resp.Diagnostics.Append(resp.State.Set(ctx, state)...)

	id, attachmentID := state.CollectionID.ValueString(), state.AttachmentID.ValueString()
	action := "read the attachments of collection " + id
	if attachmentID != "" {
		// One record, where the list may hold every key of the collection.
		if err := r.client.CheckAttachment(ctx, id, attachmentID); !client.IsNotFound(err) {
			failed(&resp.Diagnostics, action, err)
			return
		}
	}
	held, unlock, err := r.run.openCollection(ctx, id)
	if failed(&resp.Diagnostics, action, err) {
		return
	}
	defer unlock()
	i := slices.IndexFunc(held.files, func(file client.Holding) bool {
		return sums.match(file) || attachmentID != "" && file.ID.Value == attachmentID
	})
	if i >= 0 {
		state.AttachmentID = optionalString(held.files[i].ID)
		resp.Diagnostics.Append(resp.State.Set(ctx, state)...)
	} else if held.listed && attachmentID != "" {
		resp.State.RemoveResource(ctx)
	}
}

func optionalString(text wire.Text) types.String {
	if !text.Valid {
		return types.StringNull()
	}
	return types.StringValue(text.Value)
}
