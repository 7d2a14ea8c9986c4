package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator/knowngood"
	"terraform-provider-threatintel/internal/intake"
)

// input is a file to read.
type input struct {
	path  string
	prose bool
	// inFolder says that only its folder was named.
	inFolder bool
	// aboutFolder says that it is that folder's README or licence.
	aboutFolder bool
}

// notIndicators matches the paths below a folder that are no indicator files. The examples and the pre-commit hook have the same pattern.
var notIndicators = regexp.MustCompile(`(?i)(^|/)(\.|readme|licen[cs]e(\.|$))`)

// inputs lists each file once: those of the paths, and then those of -text-sources. One that is among both is read as prose.
func (o options) inputs(out *terminal, paths []string) []input {
	seen := map[string]bool{}
	expand := func(paths []string, prose bool) (inputs []input) {
		for _, path := range paths {
			for _, name := range filesAt(out, path) {
				if clean := filepath.Clean(name); !seen[clean] {
					below, _ := filepath.Rel(path, name) // It is at or below path.
					in := input{name, prose, name != path, name != path && notIndicators.MatchString(filepath.ToSlash(below))}
					seen[clean], inputs = !in.aboutFolder, append(inputs, in) // It may yet be named by itself.
				}
			}
		}
		return inputs
	}
	prose := expand(o.textSources, true)
	return slices.DeleteFunc(append(expand(paths, false), prose...), func(in input) bool {
		return in.aboutFolder && seen[filepath.Clean(in.path)]
	})
}

// filesAt gives all of a folder's files but the hidden ones, so that one with an odd name is read or refused, never passed over.
// Like Terraform's fileset, it follows a link to a folder. The folders above path show a link that leads in a circle.
func filesAt(out *terminal, path string, above ...fs.FileInfo) (names []string) {
	info, err := os.Stat(path) //nolint:gosec // Reading the path that the user names is the purpose.
	if err != nil || !info.IsDir() {
		return []string{path} // Loading it tells what is wrong.
	}
	if slices.ContainsFunc(above, func(folder fs.FileInfo) bool { return os.SameFile(folder, info) }) {
		out.fail("cannot read "+path, "It is a link to a folder that holds it. Remove the link.")
		return nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		out.fail("cannot read "+path, err.Error())
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, filesAt(out, filepath.Join(path, entry.Name()), append(above, info)...)...)
		}
	}
	return names
}

func (in input) read(policy intake.Policy) (*intake.File, error) {
	data, err := intake.Load(in.path)
	if err != nil {
		return nil, err
	}
	file, err := policy.Read(intake.Source{Name: in.path, Data: data, Prose: in.prose})
	if errors.Is(err, intake.ErrBadValues) {
		err = fmt.Errorf("%w, or add -hold-bad-values to hold them back. If the file is prose, give it with -text-sources", err)
	}
	return file, err
}

// fullPolicy adds the known-good values. A review without all of them would be wrong, so it reports whether they could be read.
func (o options) fullPolicy(out *terminal) (policy intake.Policy, ok bool) {
	builder := knowngood.NewBuilder()
	for _, entry := range o.knownGood {
		builder.Add(entry, "-known-good")
	}
	for _, name := range o.knownGoodFiles {
		var contents knowngood.Contents
		data, err := intake.Load(name)
		if err == nil {
			contents, err = builder.AddFile(name, data)
		}
		switch {
		case err != nil:
			out.fail("cannot use "+name+" in -known-good-files", err.Error())
		case contents.Entries == 0:
			out.warn("No known-good values in "+name, "The file protects nothing. Check that it is the right one, and whole.")
		case contents.Skipped > 0:
			out.warn(fmt.Sprintf("Skipped entries of %s: %d", name, contents.Skipped), errors.Join(contents.SkipReasons...).Error())
		}
	}
	o.policy.KnownGood = builder.Set(o.builtinKnownGood)
	return o.policy, !out.failed
}

func combine(out *terminal, policy intake.Policy, files []*intake.File) *intake.Batch {
	batch, err := policy.Combine(files...)
	if err != nil {
		out.fail("cannot use -columns", err.Error())
	}
	return batch
}
