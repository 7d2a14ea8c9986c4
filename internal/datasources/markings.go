package datasources

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"terraform-provider-threatintel/internal/base/textcode"
	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/client/wire"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
)

const markingsNote = "\n\n~> A result is plain text, which an output prints and the state keeps. " +
	"So the read fails if a result would hold anything that is marked above `show_tlp`."

func (r *read) hides(level tlp.Level) bool {
	return intake.Policy{ShowTLP: showTLPArgument.of(r)}.Hides(level)
}

// refuseMarked objects to handing out what is marked above show_tlp. The origin names it, and shows none of its values.
func (r *read) refuseMarked(origin string, level tlp.Level) error {
	if !r.hides(level) {
		return nil
	}
	advice := ""
	if _, canAssume := r.config[assumeTLPArgument.name]; canAssume && level == tlp.Red {
		advice = " A marking whose definition is missing counts as RED, unless assume_tlp is set."
	}
	return showTLPArgument.refuse("Marked values would be handed out",
		"TLP:%[1]s covers %[2]s. The results of a data source are plain text with no marking, "+
			"which an output prints and a public collection takes.\n\n"+
			"If all who can read this run's log and state, and wherever the results go, may see them, set show_tlp = %[1]q.%[3]s",
		level.String(), origin, advice)
}

// refuseMarkedKeys objects to a batch that has a key which any of its files marks above show_tlp.
func (r *read) refuseMarkedKeys(batch *intake.Batch) error {
	var names []string
	highest := tlp.Unmarked
	isKey := func(held intake.Held) bool { return indicator.Contains(batch.Keys, held.Key) }
	for _, file := range batch.Files {
		if r.hides(file.TLP) && (len(file.Keys) > 0 || slices.ContainsFunc(file.Held, isKey)) {
			names, highest = append(names, file.Name), max(highest, file.TLP)
		}
	}
	return r.refuseMarked("values in "+diagnose.Listed(names, ", "), highest)
}

// markingOf returns the highest marking of content that is handed out whole, and that may be in no format that the reader knows.
func markingOf(name string, content []byte, assumed tlp.Level) tlp.Level {
	policy := intake.Policy{HoldBadValues: true, AssumedTLP: assumed}
	if file, err := policy.Read(intake.Source{Name: name, Data: content}); err == nil {
		return file.TLP
	}
	level := markingInText(name, content, assumed)
	if file, err := policy.Read(intake.Source{Name: name, Data: content, Prose: true}); err == nil { // such as an e-mail, or a zip of pages
		level = max(level, file.TLP)
	}
	return level
}

// markingInText looks only at the letters, which is far quicker than reading a file.
func markingInText(name string, content []byte, assumed tlp.Level) tlp.Level {
	level := tlp.Scan(name)
	if text := string(textcode.Decode(content)); utf8.ValidString(text) {
		if level = max(level, tlp.OfStatement(text)); strings.Contains(text, "marking-definition--") {
			level = max(level, cmp.Or(assumed, tlp.Red))
		}
	}
	return cmp.Or(level, assumed)
}

// collectionMarking counts a level that it does not know as RED.
func collectionMarking(record client.Collection) tlp.Level {
	return max(tlp.OfColour(record.TLPColor.Name.Value), tlp.OfColour(record.TLPColor.Code.Value))
}

// markingOfCollection is that of collection_id, which covers all that the collection holds.
func (r *read) markingOfCollection(ctx context.Context) (tlp.Level, error) {
	record, err := r.client.CollectionAccess(ctx, collectionIDArgument.of(r))
	return collectionMarking(record), missingCollection(r, collectionIDArgument, err)
}

// refuseMarkedContents objects to handing out a part of collection_id. The origin comes before "collection" in a sentence.
func (r *read) refuseMarkedContents(ctx context.Context, origin string) error {
	level, err := r.markingOfCollection(ctx)
	if err != nil {
		return err
	}
	return r.refuseMarked(origin+" collection "+collectionIDArgument.of(r), level)
}

// withoutMarkedValues empties the reports and the wiki of each collection, if they hold a value that is marked above show_tlp.
// A record is mostly read for its id. An error would stop that configuration as soon as it had filed its first key.
func (r *read) withoutMarkedValues(records ...client.Collection) []client.Collection {
	records = slices.Clone(records) // Equal reads share theirs.
	var ids []string
	highest := tlp.Unmarked
	for i := range records {
		contents := &records[i].Contents
		ofKeys := collectionMarking(records[i])
		ofWiki := max(ofKeys, tlp.Scan(contents.Wiki.Value))
		hideKeys, hideWiki := r.hides(ofKeys) && len(contents.Reports) > 0, r.hides(ofWiki) && namesValue(contents.Wiki.Value)
		if hideKeys {
			contents.Reports, highest = nil, max(highest, ofKeys)
		}
		if hideWiki {
			contents.Wiki, highest = wire.Text{}, max(highest, ofWiki)
		}
		if hideKeys || hideWiki {
			ids = append(ids, records[i].ID.Value)
		}
	}
	if len(ids) > 0 {
		r.warn("Marked values are left out of reports and wiki", fmt.Sprintf(
			"They are marked up to TLP:%[1]s in these collections: %[2]s. To have them in the results, set show_tlp = %[1]q.",
			highest.String(), diagnose.Listed(ids, ", ")))
	}
	return records
}

func namesValue(prose string) bool {
	file, err := intake.Policy{HoldBadValues: true}.Read(intake.Source{Data: []byte(prose), Prose: true, IsText: true})
	return err != nil || len(file.Keys)+len(file.Held) > 0
}

func marking(level tlp.Level) wire.Optional[string] {
	return wire.Optional[string]{Value: level.String(), Valid: level != tlp.Unmarked}
}
