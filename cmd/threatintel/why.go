package main

import (
	"fmt"
	"net/netip"
	"slices"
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
	unread, asProse := 0, map[string]bool{}
	for _, in := range o.inputs(out, paths) {
		file, err := in.read(policy)
		if err != nil && strings.Contains(err.Error(), "to read it as prose") { // A search may follow the reader's advice unasked.
			in.prose = true
			if file, err = in.read(policy); err == nil {
				asProse[in.path] = true
			}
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
			result.Occurrences = append(result.Occurrences, entryOf(batch, each.Record, each.Rule))
		}
		printJSON(out, result)
	case len(found) > 0:
		out.print(sought.verdict(batch))
		for _, each := range found {
			out.print(sought.describe(batch, each))
			if asProse[each.Source] {
				out.print("      read as prose, so a configuration must name the file in text_sources\n")
			}
		}
	case unread > 0:
		out.print(fmt.Sprintf("Not found in %s. %d more could not be read.\n", review.Count(len(files), "file"), unread))
	default:
		out.print(fmt.Sprintf("Not found in %s.\n", review.Count(len(files), "file")))
	}
}

// target is the value that is sought. Its key has no Type if it cannot be one, as a block of addresses cannot.
type target struct{ key indicator.Key }

func soughtValue(text string) target {
	if key, err := intake.ParseValue(text); err == nil {
		return target{key}
	}
	return target{indicator.Key{Value: plain(text)}}
}

func plain(text string) string {
	text, _ = indicator.Refang(indicator.Trim(text))
	return text
}

func (t target) is(each record.Record) bool {
	return each.Key == t.key || !each.IsKey() && strings.EqualFold(plain(each.Key.Value), t.key.Value)
}

// isInside finds a block too, since one that a file calls harmless decides for every address in it.
func (t target) isInside(held intake.Held) bool {
	return t.key.Type == indicator.IP &&
		slices.ContainsFunc(held.Blocks(), func(block netip.Prefix) bool { return block.Contains(t.key.Host().Addr) })
}

// in returns the value's occurrences, file by file. One that gives a key has no Rule.
func (t target) in(batch *intake.Batch) (found []intake.Held) {
	for _, file := range batch.Files {
		for _, each := range file.Records {
			if t.is(each) {
				found = append(found, intake.Held{Record: each})
			}
		}
		for _, held := range file.Held {
			if t.is(held.Record) || t.isInside(held) {
				found = append(found, held)
			}
		}
	}
	return found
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
	lines := []string{fmt.Sprintf("  %s:%d: gives the key", each.Source, each.Line)}
	if each.Rule != nil {
		lines[0] = fmt.Sprintf("  %s:%d: held back as %s, by the rule %s: it %s",
			each.Source, each.Line, each.Rule.Reason, each.Rule.ID, each.Why())
	}
	if batch.Hidden(each.Key) {
		lines = append(lines, fmt.Sprintf("marked TLP:%[1]s; to see the file's words, add -show-tlp %[1]s", batch.Marking(each.Key)))
	} else {
		lines = append(lines, t.context(each.Record)...)
	}
	for i := range lines {
		lines[i] = oneLine(lines[i])
	}
	return strings.Join(lines, "\n      ") + "\n"
}

// context is what the file says about an occurrence, a line for each thing.
func (t target) context(each record.Record) (lines []string) {
	add := func(applies bool, line string) {
		if applies {
			lines = append(lines, line)
		}
	}
	heading, words := review.Text(each.Heading), review.Text(each.Description())
	add(!t.is(each), "as a part of "+review.Value(each))
	add(each.Part != "" || each.Place != "", "at "+each.Where())
	add(heading != "", "under "+heading)
	add(words != "" && words != heading, "described as "+words)
	add(each.TLP.String() != "", "marked TLP:"+each.TLP.String())
	add(each.Rated, fmt.Sprint("with confidence ", each.Confidence))
	add(!each.ValidUntil.IsZero(), "valid until "+each.ValidUntil.UTC().Format("2006-01-02 15:04 UTC"))
	return lines
}
