package datasources

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/client/taxii"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake"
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

var skipUnreadableArgument = flag("skip_unreadable_blocks", "Whether to go on past a block that is not readable STIX. "+
	"By default it is an error, since a poll from `end_timestamp` would never give that block again.")

func taxiiPoll() datasource.DataSource {
	collection := text("collection", "Name of the collection, such as `ti.c2server.ipv4`. `threatintel_taxii_collections` lists them; "+
		"where `taxii_path` is `/xfti` they start with `xfti.`.", client.ParseTAXIICollection).required()
	from := instant("from", "Keeps only content from after this time.")
	to := instant("to", "Keeps only content from up to and including this time.")

	return declare(source[pollResult]{
		name: "taxii_poll",
		description: "Polls a TAXII 1.1 collection, joins the parts of the result, and reads the indicators in its STIX content. " +
			"Each block counts as a record. A server that asks for time is waited for, up to `max_retries` times a part." +
			taxiiPathNote + markingsNote,
		arguments: withPolicy(collection, taxiiPath, from, to, includeContentArgument, skipUnreadableArgument),
		check: func(r *read) error {
			if from.given(r) && to.given(r) && from.of(r).Equal(to.of(r)) {
				return from.refuse("Time window is empty", "A poll leaves out the instant of from, so make to later than from.")
			}
			return inOrder(from, to)(r)
		},
		fetch: func(ctx context.Context, r *read) (pollResult, error) {
			policy, err := r.feedPolicy()
			if err != nil {
				return pollResult{}, err
			}
			poll, err := r.client.PollTAXII(ctx, taxiiPath.of(r), collection.of(r), from.of(r), to.of(r))
			if refusal, ok := errors.AsType[*client.TAXIIError](err); ok && refusal.Status == taxii.StatusNotFound {
				return pollResult{}, collection.refuse("TAXII collection not found", "Could not poll %q. %s\n\n"+
					"threatintel_taxii_collections lists the names.", collection.of(r), diagnose.Sentence(err.Error()))
			}
			if err != nil {
				return pollResult{}, explainTAXII(err)
			}
			return readPoll(r, policy, collection.of(r), poll)
		},
	})
}

func readPoll(r *read, policy intake.Policy, collection string, poll client.Poll) (result pollResult, err error) {
	result = pollResult{BlockCount: len(poll.Blocks), Begin: poll.Begin, End: poll.End}
	var (
		files      []*intake.File
		unreadable []string
		ofName     = tlp.Scan(collection)
		highest    = ofName
	)
	markingOfUnreadable := markingInText // That is enough to hide the cause of its error.
	if includeContentArgument.of(r) && skipUnreadableArgument.of(r) {
		markingOfUnreadable = markingOf
	}
	for i, block := range poll.Blocks {
		texts := block.Documents()
		for j, text := range texts {
			name := fmt.Sprint("block ", i+1)
			if len(texts) > 1 {
				name += fmt.Sprint(", document ", j+1)
			}
			data := []byte(text)
			file, err := policy.Read(intake.Source{Name: name, Data: data, IsText: true, STIXOnly: true, Marking: ofName})
			if err == nil {
				files, highest = append(files, file), max(highest, file.TLP)
				continue
			}
			level := max(ofName, markingOfUnreadable(name, data, policy.AssumedTLP))
			if highest = max(highest, level); policy.Hides(level) {
				err = fmt.Errorf("the cause is not shown, since it is marked TLP:%s", level)
			}
			unreadable = append(unreadable, diagnose.Sentence(fmt.Sprintf("%s cannot be read: %s", name, err)))
		}
		if includeContentArgument.of(r) {
			result.Blocks = append(result.Blocks, pollBlock{strings.Join(texts, "\n"), block.Binding, block.Label})
		}
	}

	if len(unreadable) > 0 {
		causes := diagnose.Listed(unreadable, "\n")
		if !skipUnreadableArgument.of(r) {
			return pollResult{}, skipUnreadableArgument.refuse("Unreadable blocks in "+collection, "%s\n\n"+
				"A poll from end_timestamp would never give them again. To go on without them, set skip_unreadable_blocks = true. "+
				"include_content = true then shows them.", causes)
		}
		r.warn("Blocks of "+collection+" were skipped", causes)
	}
	if len(result.Blocks) > 0 {
		if err := r.refuseMarked("blocks of "+collection, highest); err != nil {
			return pollResult{}, err
		}
	}
	result.Found, err = r.extractFeed(policy, collection, files...)
	return result, err
}
