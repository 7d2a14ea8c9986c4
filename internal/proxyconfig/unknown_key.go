package proxyconfig

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// placesByName lists, for each key's name, the sections of the newest version that have such a key.
var placesByName = map[string][][]string{}

// The table refers to checks that read this index, so it cannot be built by its declaration.
func init() { indexPlaces(documentKeys, nil) }

func indexPlaces(f Field, place []string) {
	for _, child := range f.Fields {
		if child.until == "" {
			placesByName[child.Name] = append(placesByName[child.Name], place)
			indexPlaces(child, append(slices.Clip(place), child.Name))
		}
	}
}

func (c *checker) unknownKey(f Field, object setting, name string) {
	key := object.get(name)
	p := Problem{Path: key.path, Fault: "is not a key of the proxy here"}
	if c.errors >= maxProblems || c.isUnchecked(key.path) {
		return
	}

	similar, places := nearest(name, f.childNames()), placesOf(name, key.path.keyNames())
	if similar != "" {
		p.Advice = fmt.Sprintf("Did you mean %q? ", similar)
	}
	if len(places) > 0 {
		p.Advice += "A key of that name belongs at " + strings.Join(places, " or ") + ": check the indentation. "
	}
	if p.Advice == "" {
		p.Advice = "The keys here are " + strings.Join(f.childNames(), ", ") + ". "
	}
	if (similar == "" || !ordinaryKey.MatchString(name)) && len(places) == 0 && !canQuoteKey(name, key.Value) {
		p.Subject = strings.TrimRight(strings.TrimSuffix(c.describe(key.path), name), ".: ")
		p.Fault = "has a key that the proxy does not know"
	}
	if c.version > newestRelease() {
		p.Advice += "This provider knows the versions up to " + newestRelease() + ", so the key may be newer. "
	}
	p.Advice += "The proxy ignores a key that it does not know, with all that is below it. " +
		"If it is meant, list its path in allow_unknown_keys."
	c.add(p)
}

// canQuoteKey reports whether a key that the table lacks is safe to show. A stray word of YAML reads as a key with no value.
func canQuoteKey(name string, value Value) bool {
	return ordinaryKey.MatchString(name) && (value.Kind != Null || value.line == 0)
}

// childNames leaves out the keys that newer versions have dropped.
func (f Field) childNames() []string {
	var names []string
	for _, child := range f.Fields {
		if child.until == "" {
			names = append(names, child.Name)
		}
	}
	return names
}

// nearest returns the candidate that name most likely misspells, or nothing.
func nearest(name string, candidates []string) string {
	name = strings.ToLower(strings.ReplaceAll(name, "-", "_"))
	if len(name) > 64 {
		return ""
	}
	best, bestDistance := "", 0
	for _, candidate := range candidates {
		lower := strings.ToLower(candidate)
		distance := levenshtein.Distance(name, lower, nil)
		isShortened := len(name) > 3 && strings.Contains(lower, name)
		isClose := distance <= max(2, len(candidate)/3) && distance < min(len(name), len(candidate))
		if (isShortened || isClose) && (best == "" || distance < bestDistance) {
			best, bestDistance = candidate, distance
		}
	}
	return best
}

// placesOf returns the paths of up to three keys with that name, those fewest levels of the tree away from key.
func placesOf(name string, key []string) []string {
	if len(key) == 0 {
		return nil
	}
	here := key[:len(key)-1]
	var paths []string
	fewest := 0
	for _, place := range placesByName[name] {
		shared := 0
		for shared < min(len(place), len(here)) && place[shared] == here[shared] {
			shared++
		}
		levels := len(place) + len(here) - 2*shared
		if paths == nil || levels < fewest {
			paths, fewest = nil, levels
		}
		if levels == fewest && len(paths) < 3 {
			paths = append(paths, strings.Join(append(slices.Clip(place), name), "."))
		}
	}
	return paths
}
