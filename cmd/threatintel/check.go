package main

import (
	"fmt"
	"slices"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/intake/review"
)

// check prints the review that a first plan of these files would show. Problems come after it, where a person looks first.
func check(out *terminal, o options, paths []string) {
	policy, ok := o.fullPolicy(out)
	if !ok {
		return
	}
	type failure struct{ path, cause string }
	var (
		files    []*intake.File
		failures []failure
	)
	for _, in := range o.inputs(out, paths) {
		if in.aboutFolder {
			out.report("Note", in.path+" is not read. If it holds indicators, name it by itself.", "")
		} else if file, err := in.read(policy); err != nil {
			failures = append(failures, failure{in.path, err.Error()})
		} else {
			files = append(files, file)
		}
	}
	batch := combine(out, policy, files)

	switch isWhole := len(failures) == 0 && !out.failed; {
	case o.json && isWhole: // A program could take a part for the whole.
		printJSON(out, resultOf(batch))
	case !o.json && (isWhole || len(files) > 0):
		change := review.Of(batch)
		change.Limit = o.reviewLimit
		if text := change.String(); text != "" {
			out.print(text + "\n")
		}
		out.print(summary(batch))
	}
	for _, file := range files {
		if concerns := file.Concerns(); len(concerns) > 0 {
			out.warn(intake.Warning(concerns))
		}
	}
	for _, each := range failures {
		out.fail("cannot use "+each.path, each.cause)
	}
}

func summary(batch *intake.Batch) string {
	text := review.Count(len(batch.Files), "file") + ": " + review.Count(len(batch.Keys), "key")
	if counts := intake.KeyCounts(batch.Keys); len(batch.Keys) > 0 {
		for _, keyType := range indicator.Types {
			if counts[string(keyType)] == 0 {
				delete(counts, string(keyType))
			}
		}
		text += " (" + intake.Tally(counts) + ")"
	}
	if text += fmt.Sprintf(", %d held back", len(batch.Held)); len(batch.Held) > 0 {
		text += " (" + intake.Tally(intake.HeldCounts(batch.Held)) + ")"
	}
	isHidden := func(held intake.Held) bool { return batch.Hidden(held.Key) }
	if slices.ContainsFunc(batch.Keys, batch.Hidden) || slices.ContainsFunc(batch.Held, isHidden) {
		text += fmt.Sprintf(".\nMarked values are hidden. To see them, add -show-tlp %s", batch.TLP)
	}
	return text + ".\n"
}
