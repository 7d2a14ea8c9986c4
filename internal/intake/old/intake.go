// Package intake turns the files that a configuration names into keys and held-back values.
package intake

import (
	"errors"
	"sort"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/finding"
	"terraform-provider-threatintel/internal/intake/holdback"
	"terraform-provider-threatintel/internal/intake/indicatorfile"
	"terraform-provider-threatintel/internal/intake/old/stix"
)

// Settings say how files are read.
type Settings struct {
	Columns []string
	Policy  holdback.Policy
}

// File is what one source gives. Its slices may be shared, so they are never changed.
type File struct {
	holdback.Result
	// Name is a path as the configuration gives it, or the name of an argument.
	Name            string
	Format, Version string
	Notes           []string
}

// Read reads a file of any format, or else prose.
func (s Settings) Read(name string, data []byte, prose bool) (File, error) {
	options := indicatorfile.Options{Columns: s.Columns, Prose: prose}
	return readOnce(name, data, reading{options: options, policy: s.Policy}, func() (finding.Document, error) {
		return indicatorfile.Parse(data, options)
	})
}

// ReadUpload reads a STIX file that is to be sent whole. Text is already UTF-8, whatever its XML declaration says.
func ReadUpload(name string, data []byte, isText bool) (File, error) {
	file, err := readOnce(name, data, reading{upload: true, isText: isText}, func() (finding.Document, error) {
		if isText {
			return stix.ParseText(string(data))
		}
		return stix.Parse(data)
	})
	if file.Format == stix.FormatPackageJSON {
		return File{}, errors.New("it is STIX 1 written as JSON, which is not STIX that the service takes; " +
			"export it as XML, or name it in the sources of threatintel_collection_reports")
	}
	return file, err
}

// Held is a held-back value with the name of its file.
type Held struct {
	holdback.Held
	Source string
}

// Batch is what several files give together.
type Batch struct {
	// Keys are sorted and distinct.
	Keys []indicator.Key
	// Held is in the order of the files. A value that another file makes a key is not held back.
	Held []Held
}

// Combine joins files. One that is named twice counts once.
func Combine(files []File) Batch {
	var batch Batch
	var lists [][]indicator.Key
	for _, file := range files {
		if len(file.Keys) > 0 {
			lists = append(lists, file.Keys)
		}
	}
	if len(lists) == 1 { // Merging would copy what may be a million keys.
		batch.Keys = lists[0]
	} else {
		batch.Keys = indicator.Merge(lists...)
	}

	seen := map[[2]string]bool{}
	for _, file := range files {
		reading := [2]string{file.Name, file.Format} // A file may also be read as prose.
		if seen[reading] {
			continue
		}
		seen[reading] = true
		othersAddKeys := len(batch.Keys) > len(file.Keys)
		for _, held := range file.Held {
			if !othersAddKeys || !holdback.Contains(batch.Keys, held.Key) {
				batch.Held = append(batch.Held, Held{held, file.Name})
			}
		}
	}
	return batch
}

// HeldCounts has an entry for each reason that occurs.
func (b Batch) HeldCounts() map[string]int {
	counts := map[string]int{}
	for _, held := range b.Held {
		counts[string(held.Reason)]++
	}
	return counts
}

// KeyCounts takes sorted keys, and has an entry for every type.
func KeyCounts(keys []indicator.Key) map[string]int {
	counts := map[string]int{}
	for _, keyType := range indicator.Types {
		count := sort.Search(len(keys), func(i int) bool { return keys[i].Type != keyType })
		counts[string(keyType)], keys = count, keys[count:]
	}
	return counts
}
