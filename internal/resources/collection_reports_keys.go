package resources

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/holdback"
	intake "terraform-provider-threatintel/internal/intake/old"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
	"terraform-provider-threatintel/internal/tfutil/validate"
)

var sourcesPath = path.Root("sources")

// wantedKeys is what a collection_reports configuration asks for, as far as it is known.
type wantedKeys struct {
	intake.Batch
	settings     intake.Settings
	lists, files []*input
	digest       types.String
	fileDigests  types.List

	// marked has the keys, and markedHeld the other values, of the inputs that are marked above TLP:CLEAR.
	marked     [][]indicator.Key
	markedHeld map[indicator.Key]bool

	incomplete      bool // something is unknown until apply
	settingsUnknown bool // so even a known file may give other keys by then
}

// wanted reads the configuration's lists and files.
func (r *collectionReports) wanted(m *reportsModel, diags *diag.Diagnostics) *wantedKeys {
	w := &wantedKeys{markedHeld: map[indicator.Key]bool{}}
	w.readSettings(m, diags)
	w.settings.Policy.KnownGood = r.knownGood.Set
	if !r.knownGood.Known() {
		w.incomplete, w.settingsUnknown = true, true
	}
	w.readLists(m, diags)
	digests := slices.Concat(w.readFiles(m, m.Sources, "sources", diags), w.readFiles(m, m.TextSources, "text_sources", diags))
	if w.fileDigests = stringList(digests); m.Sources.IsUnknown() || m.TextSources.IsUnknown() {
		w.fileDigests = types.ListUnknown(types.StringType)
	}

	var all []intake.File
	for _, in := range w.inputs() {
		all = append(all, in.File)
		in.sensitive = m.AssumeTLP.IsUnknown() && in.TLP == tlp.Unmarked // It may be marked by the time of the apply.
		if in.confidential() {
			w.marked = append(w.marked, in.Keys)
			for _, held := range in.Held {
				w.markedHeld[held.Key] = true
			}
		}
	}
	w.Batch = intake.Combine(all)
	if i := slices.IndexFunc(w.files, func(in *input) bool { return len(in.Keys) == len(w.Keys) }); i >= 0 {
		w.digest = w.files[i].digest // That file has every key.
	} else {
		w.digest = digestKeys(w.Keys)
	}
	return w
}

func (w *wantedKeys) inputs() []*input { return slices.Concat(w.lists, w.files) }

// hidden reports whether a marked input has the value, wherever else it stands.
func (w *wantedKeys) hidden(key indicator.Key) bool {
	return w.markedHeld[key] || slices.ContainsFunc(w.marked, func(keys []indicator.Key) bool { return holdback.Contains(keys, key) })
}

func (w *wantedKeys) hidesValues() bool { return len(w.marked) > 0 }

// readSettings leaves out what is unknown. The schema's validators report a bad valid_at or assume_tlp.
func (w *wantedKeys) readSettings(m *reportsModel, diags *diag.Diagnostics) {
	policy := &w.settings.Policy
	policy.HoldBadValues = m.HoldBadValues.ValueBool() || m.HoldBadValues.IsUnknown()
	policy.ValidAt, _ = intake.ParseTime(m.ValidAt.ValueString())
	policy.AssumedTLP, _ = intake.ParseTLP(m.AssumeTLP.ValueString())
	w.eachKnown(m.Release, path.Root("release"), diags, func(_ int, text string) error { return policy.Release.Add(text) })
	w.eachKnown(m.Columns, path.Root("columns"), diags, func(_ int, text string) error {
		column, err := intake.ParseColumn(text)
		w.settings.Columns = append(w.settings.Columns, column)
		return err
	})
	w.settingsUnknown = w.incomplete || m.HoldBadValues.IsUnknown() || m.ValidAt.IsUnknown()
	w.incomplete = w.settingsUnknown || m.AssumeTLP.IsUnknown() || m.ReviewLimit.IsUnknown()
}

func (w *wantedKeys) readLists(m *reportsModel, diags *diag.Diagnostics) {
	for _, list := range []struct {
		name    string
		keyType indicator.Type
		values  types.List
	}{
		{"ips", indicator.IP, m.IPs},
		{"urls", indicator.URL, m.URLs},
		{"malware_hashes", indicator.Malware, m.MalwareHashes},
		{"vulnerabilities", indicator.Vulnerability, m.Vulnerabilities},
	} {
		in := &input{at: path.Root(list.name), unknown: hasUnknown(list.values)}
		var keys []indicator.Key
		w.eachKnown(list.values, in.at, diags, func(_ int, text string) error {
			key, err := indicator.ParseKey(list.keyType, text)
			if err == nil {
				keys = append(keys, key)
			}
			return err
		})
		if len(keys) > 0 || in.unknown {
			in.File = intake.File{Name: list.name, Result: w.settings.Policy.ApplyToTyped(keys)}
			w.lists = append(w.lists, in)
		}
	}
}

// readFiles returns the digest of each file's keys.
func (w *wantedKeys) readFiles(m *reportsModel, names types.List, argument string, diags *diag.Diagnostics) []attr.Value {
	digests := slices.Repeat([]attr.Value{types.StringUnknown()}, len(names.Elements()))
	seen := map[string]bool{}
	w.eachKnown(names, path.Root(argument), diags, func(i int, name string) error {
		in := &input{at: path.Root(argument).AtListIndex(i)}
		data, loaded := loadFile(name, in.at, diags)
		if !loaded || hasUnknown(m.Columns) { // A table may be refused without its columns.
			return nil
		}
		var err error
		if in.File, err = w.settings.Read(name, data, argument == "text_sources"); err != nil {
			refuseInput(name, in.at, err, diags)
			return nil
		}
		if in.digest = digestKeys(in.Keys); !w.settingsUnknown {
			digests[i] = in.digest
		}
		if !seen[name] { // A file that is named twice gets one warning.
			seen[name], w.files = true, append(w.files, in)
		}
		return nil
	})
	return digests
}

func hasUnknown(list types.List) bool {
	return list.IsUnknown() || slices.ContainsFunc(list.Elements(), attr.Value.IsUnknown)
}

// eachKnown visits a list's known strings, and reports the first errors, each on its element.
func (w *wantedKeys) eachKnown(list types.List, at path.Path, diags *diag.Diagnostics, visit func(i int, text string) error) {
	w.incomplete = w.incomplete || hasUnknown(list)
	reported := 0
	for i, element := range list.Elements() {
		text, _ := element.(types.String)
		err := validate.ErrNullItem
		switch {
		case text.IsUnknown():
			continue
		case !text.IsNull():
			err = visit(i, text.ValueString())
		}
		if err != nil && reported < diagnose.MaxListed {
			reported++
			diags.Append(diagnose.Invalid(at.AtListIndex(i), err))
		}
	}
}

// digestKeys is the SHA-256 of one line for each sorted key: its type, a space and its value.
func digestKeys(keys []indicator.Key) types.String {
	digest := sha256.New()
	lines := bufio.NewWriter(digest)
	for _, key := range keys {
		line := append(append(lines.AvailableBuffer(), key.Type...), ' ')
		_, _ = lines.Write(append(append(line, key.Value...), '\n')) // Writing to a hash cannot fail.
	}
	_ = lines.Flush()
	return types.StringValue(hex.EncodeToString(digest.Sum(nil)))
}
