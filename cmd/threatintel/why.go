package main

import (
	"fmt"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/intake/review"
)

// why prints each place where a value stands, and what became of it there.
func why(out *terminal, o options, value string, paths []string) {
	policy, ok := o.fullPolicy(out)
	if !ok {
		return
	}
	policy.HoldBadValues = true // A typing error on another line must not hide a file from the search.
	var files []*intake.File
	unread, notes := 0, map[string]string{}
	for _, in := range o.inputs(out, paths) {
		file, err := in.read(policy)
		if err != nil && strings.Contains(err.Error(), "to read it as prose") { // A search may follow the reader's advice unasked.
			in.prose = true
			notes[in.path] = "      read as prose, so a configuration must name the file in text_sources\n"
			file, err = in.read(policy)
		}
		if in.aboutFolder { // A configuration may have read it all the same, and an auditor must learn that.
			notes[in.path] += "      check does not read this file with its folder\n"
		}
		switch {
		case err == nil:
			files = append(files, file)
		case in.inFolder: // A repository holds more than indicator files.
			unread++
			out.warn(in.path+" was not searched", err.Error())
		default:
			unread++
			out.fail("cannot search "+in.path, err.Error())
		}
	}
	batch := combine(out, policy, files)
	sought := soughtValue(value)
	found := sought.in(batch)
	out.failed = out.failed || len(found) == 0

	switch {
	case o.json:
		result := struct {
			Found       bool    `json:"found"`
			IsKey       bool    `json:"is_key"`
			Occurrences []entry `json:"occurrences"`
		}{len(found) > 0, indicator.Contains(batch.Keys, sought.key), []entry{}}
		for _, each := range found {
			occurrence := entryOf(batch, each.Record, each.Rule)
			occurrence.Related = !sought.is(each.Record)
			result.Occurrences = append(result.Occurrences, occurrence)
		}
		printJSON(out, result)
	case len(found) > 0:
		out.print(sought.verdict(batch))
		for _, each := range found {
			out.print(sought.describe(batch, each) + notes[each.Source])
		}
	case unread > 0:
		out.print(fmt.Sprintf("Not found in %s. %d more could not be read.\n", review.Count(len(files), "file"), unread))
	default:
		out.print(fmt.Sprintf("Not found in %s.\n", review.Count(len(files), "file")))
	}
}

func (t target) verdict(batch *intake.Batch) string {
	name := "The value"
	if t.key.Type != "" && !batch.Hidden(t.key) {
		name = review.Value(record.Record{Key: t.key})
	}
	if indicator.Contains(batch.Keys, t.key) {
		return fmt.Sprintf("%s is a key, of type %s.\n", name, t.key.Type)
	}
	return name + " is not a key.\n"
}

func (t target) describe(batch *intake.Batch, each intake.Held) string {
	outcome := "gives the key"
	if each.Rule != nil {
		outcome = fmt.Sprintf("held back as %s, by the rule %s: it %s", each.Rule.Reason, each.Rule.ID, each.Why())
	}
	lines := []string{fmt.Sprintf("  %s:%d: %s", each.Source, each.Line, outcome)}
	if !t.is(each.Record) {
		other := "(not shown)"
		if !batch.Hidden(each.Key) {
			other = review.Value(each.Record)
		}
		lines = []string{fmt.Sprintf("  %s:%d: has the related value %s", each.Source, each.Line, other), outcome}
	}
	if batch.Hidden(each.Key) {
		lines = append(lines, fmt.Sprintf("marked TLP:%[1]s; to see the file's words, add -show-tlp %[1]s", batch.Marking(each.Key)))
	} else {
		lines = append(lines, context(batch, each.Record)...)
	}
	for i := range lines {
		lines[i] = oneLine(lines[i])
	}
	return strings.Join(lines, "\n      ") + "\n"
}

// context is what the file says about an occurrence, a line for each thing.
func context(batch *intake.Batch, each record.Record) (lines []string) {
	add := func(applies bool, line string) {
		if applies {
			lines = append(lines, line)
		}
	}
	heading, words := review.Text(batch.Shown(each.Heading)), review.Text(batch.Shown(each.Description()))
	add(each.Part != "" || each.Place != "", "at "+each.Where())
	add(heading != "", "under "+heading)
	add(words != "" && words != heading, "described as "+words)
	add(each.TLP.String() != "", "marked TLP:"+each.TLP.String())
	add(each.Rated, fmt.Sprint("with confidence ", each.Confidence))
	add(!each.ValidUntil.IsZero(), "valid until "+each.ValidUntil.UTC().Format("2006-01-02 15:04 UTC"))
	return lines
}
