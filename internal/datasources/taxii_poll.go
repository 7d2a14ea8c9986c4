package datasources

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/client/taxii"
	"terraform-provider-threatintel/internal/intake/finding"
	"terraform-provider-threatintel/internal/intake/holdback"
	"terraform-provider-threatintel/internal/intake/old/stix"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
)

type pollResult struct {
	Found      extracted       `tfsdk:",inline"`
	BlockCount int             `tfsdk:"block_count" doc:"Number of content blocks in all the parts of the result."`
	Blocks     []pollBlock     `tfsdk:"blocks" doc:"The content blocks. Empty unless include_content is true."`
	Begin      taxii.Timestamp `tfsdk:"begin_timestamp" doc:"Start of the span that the server searched, if it says."`
	End        taxii.Timestamp `tfsdk:"end_timestamp" doc:"End of that span, if it says. Give it as the next poll's from."`
}

type pollBlock struct {
	Content string               `tfsdk:"content" doc:"The content as text. Inline XML gains the namespaces that it needs to stand alone."`
	Binding taxii.ContentBinding `tfsdk:"binding" doc:"Format that the server claims for the content. It is not reliable."`
	Label   taxii.Timestamp      `tfsdk:"timestamp_label" doc:"The block's place in the feed's order."`
}

func taxiiPoll() datasource.DataSource {
	collection := text("collection", "Name of the collection, such as `ti.c2server.ipv4`. `threatintel_taxii_collections` lists them; "+
		"where `taxii_path` is `/xfti` they start with `xfti.`.", client.ParseTAXIICollection).required()
	from := instant("from", "Keeps only content from after this time.")
	to := instant("to", "Keeps only content from up to and including this time.")
	include := flag("include_content", "Whether to store each block's content in `blocks`, which can make the state large. Default false.")

	return declare(source[pollResult]{
		name: "taxii_poll",
		description: "Polls a TAXII 1.1 collection, joins the parts of the result, and reads the indicators in its STIX content. " +
			"Each block counts as a record. A server that asks for time is waited for, up to `max_retries` times a part." +
			taxiiPathNote + markingsNote,
		arguments: []declared{collection, taxiiPath, from, to, include},
		check: func(r *read) error {
			if from.given(r) && to.given(r) && from.of(r).Equal(to.of(r)) {
				return from.refuse("Time window is empty", "A poll leaves out the instant of from, so make to later than from.")
			}
			return inOrder(from, to)(r)
		},
		fetch: func(ctx context.Context, r *read) (pollResult, error) {
			poll, err := r.client.PollTAXII(ctx, taxiiPath.of(r), collection.of(r), from.of(r), to.of(r))
			if refusal, ok := errors.AsType[*client.TAXIIError](err); ok && refusal.Status == taxii.StatusNotFound {
				return pollResult{}, collection.refuse("TAXII collection not found", "Could not poll %q. %s\n\n"+
					"threatintel_taxii_collections lists the names.", collection.of(r), diagnose.Sentence(err.Error()))
			}
			if err != nil {
				return pollResult{}, explainTAXII(err)
			}
			return readPoll(r, collection.of(r), poll, include.of(r))
		},
	})
}

func readPoll(r *read, collection string, poll client.Poll, keepContent bool) (result pollResult, err error) {
	result = pollResult{BlockCount: len(poll.Blocks), Begin: poll.Begin, End: poll.End}
	var documents []finding.Document
	var withoutKeys []string // These sentences show no value, since any block may be marked.
	for i, block := range poll.Blocks {
		texts := block.Documents()
		inBlock, err := readBlock(i+1, texts)
		if documents = append(documents, inBlock...); err != nil {
			withoutKeys = append(withoutKeys, fmt.Sprintf("Block %d %s.", i+1, err))
		}
		if keepContent {
			result.Blocks = append(result.Blocks, pollBlock{strings.Join(texts, "\n"), block.Binding, block.Label})
		}
	}
	if len(withoutKeys) > 0 {
		r.warn(fmt.Sprintf("Blocks of %s hold no indicators", collection), fmt.Sprintf(
			"%d of the %d blocks gave no indicators, or not all of theirs. Set include_content = true to see them.\n%s",
			len(withoutKeys), len(poll.Blocks), diagnose.Listed(withoutKeys, "\n")))
	}
	result.Found, err = extract(r, collection, holdback.Policy{}, documents...)
	return result, err
}

// readBlock returns the documents that it can read. Its error completes a sentence about the block.
func readBlock(number int, texts []string) (documents []finding.Document, problem error) {
	hasKeys := false
	for _, text := range texts {
		document, err := stix.ParseText(text)
		if err != nil {
			problem = fmt.Errorf("cannot be read: %w", err)
			continue
		}
		placeInBlock(document.Values, number)
		documents = append(documents, document)
		hasKeys = hasKeys || slices.ContainsFunc(document.Values, finding.Value.IsKey)
	}
	if problem == nil && !hasKeys {
		problem = errors.New("names no address, URL, hash or CVE")
	}
	return documents, problem
}

// placeInBlock makes messages name a value's block, since a line alone could be in any of them.
func placeInBlock(values []finding.Value, number int) {
	inBlock := &finding.Detail{Place: fmt.Sprint("block ", number)}
	for i, value := range values {
		if values[i].Detail = inBlock; value.Detail != nil {
			values[i].Detail = &finding.Detail{Place: inBlock.Place, ValidUntil: value.Detail.ValidUntil, Refusal: value.Detail.Refusal}
		}
	}
}
