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
	"terraform-provider-threatintel/internal/intake"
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
	in, data := r.document(plan, diags)
	if in == nil {
		return
	}
	if intake.TextSHA256(data) != plan.ContentSHA256.ValueString() {
		changedSincePlan(in.At, diags)
		return
	}
	if r.checkTarget(ctx, plan, in, diags); diags.HasError() {
		return
	}

	sums := checksumsOf(data)
	if listed := r.upload(ctx, plan, in, data, sums, diags); !diags.HasError() {
		checksumsEntry.save(ctx, private, sums, diags)
		outlineEntry.save(ctx, private, listed, diags)
	}
}

// upload returns the outline of the list in which it looked for the file.
func (r *collectionSTIX) upload(
	ctx context.Context, plan *stixModel, in *input, data []byte, sums checksums, diags *diag.Diagnostics,
) outline {
	id := plan.CollectionID.ValueString()
	held, unlock, err := r.run.openCollection(ctx, id)
	if failed(diags, "upload "+in.Name+" to collection "+id, err) {
		return nil
	}
	defer unlock()
	ctx = r.run.beginWrite(ctx, id)
	if failed(diags, "list the attachments of collection "+id+" before uploading", held.prepareForFile(ctx)) {
		return nil
	}

	plan.Status = types.StringValue(statusAdopted)
	if _, shown := held.file(sums); !shown && !slices.ContainsFunc(held.sentFiles, sums.sameFile) {
		r.sendFile(ctx, held, plan, in, data, sums, diags)
	}
	file, _ := held.file(sums)
	plan.AttachmentID = optionalString(file.ID)
	return held.known.outline
}

func (r *collectionSTIX) sendFile(
	ctx context.Context, held *inventory, plan *stixModel, in *input, data []byte, sums checksums, diags *diag.Diagnostics,
) {
	status, err := r.client.UploadSTIX(ctx, held.id, plan.uploadName(), data)
	if outcome := client.OutcomeOf(err); outcome != client.Refused {
		held.noteWrite(1, outcome)
		lookErr := held.readBack(ctx, nil, false)
		if err == nil {
			plan.Status, held.sentFiles = statusToKeep(status, in), append(held.sentFiles, sums)
			if lookErr != nil {
				warnOfReadBack(diags, held.id, client.WithoutMessage(lookErr))
			}
			return
		}
		if _, shown := held.file(sums); shown {
			return
		}
		held.expectLateWrite()
	}
	if in.confidential() {
		err = client.WithoutMessage(err)
	}
	writeFailed(diags, "upload "+in.Name+" to collection "+held.id, err)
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

	r.hideMarked(&state)
	resp.Diagnostics.Append(resp.State.Set(ctx, state)...)

	r.refreshAttachment(ctx, &state, sums, outlineEntry.load(ctx, req.Private, &resp.Diagnostics), resp)
}

func optionalString(text wire.Text) types.String {
	if !text.Valid {
		return types.StringNull()
	}
	return types.StringValue(text.Value)
}
