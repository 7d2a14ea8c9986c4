package reading

import (
	"errors"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/intake/review"
	"terraform-provider-threatintel/internal/tfutil/configured"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
	"terraform-provider-threatintel/internal/tfutil/validate"
)

// List is an argument that lists keys of one type. Any of them may be sensitive, so none is ever printed.
type List struct {
	Name   string
	Type   indicator.Type
	Values types.List
}

// Result is what the arguments give, as far as they are known.
type Result struct {
	*intake.Batch
	Policy intake.Policy
	// Inputs are in the order of Batch.Files: the lists that are not empty, sources, text_sources, then documents by name.
	Inputs []*Input
	// Incomplete says that something is unknown until apply. Provisional says that even a known file may give other keys by then.
	Incomplete, Provisional bool
}

// Validate checks what needs no file. Files wait for the plan, since Terraform validates several times a run.
func (a Arguments) Validate(diags *diag.Diagnostics, lists ...List) {
	var r Result
	r.readPolicy(a, diags)
	for _, list := range lists {
		r.parseList(list, diags)
	}
}

// Read reads the files and lists. After an error, the result lacks the inputs at fault.
func (a Arguments) Read(knownGood configured.KnownGood, diags *diag.Diagnostics, lists ...List) *Result {
	r := &Result{Incomplete: !knownGood.Known()}
	r.readPolicy(a, diags)
	r.Policy.KnownGood = knownGood.Set
	for _, list := range lists {
		if keys := r.parseList(list, diags); len(keys) > 0 || list.Values.IsUnknown() {
			file := r.Policy.Listed(list.Name, keys)
			r.Inputs = append(r.Inputs, &Input{File: file, At: path.Root(list.Name), Unknown: hasUnknown(list.Values)})
		}
	}
	r.readFiles(a, a.Sources, "sources", diags)
	r.readFiles(a, a.TextSources, "text_sources", diags)
	r.readDocuments(a, diags)

	files := make([]*intake.File, len(r.Inputs))
	for i, in := range r.Inputs {
		files[i] = in.File
	}
	var err error
	if r.Batch, err = r.Policy.Combine(files...); err != nil && !r.Incomplete && !diags.HasError() {
		diags.Append(diagnose.Invalid(path.Root("columns"), err))
	}
	for i, in := range r.Inputs {
		in.Alone, in.File = in.File, r.Files[i] // Another file may have called some of its values benign.
	}
	return r
}

// Change returns the review of the sorted new keys and the held-back values, both of this reading.
func (r *Result) Change(added []indicator.Key, held []intake.Held, limit int) review.Change {
	return review.Change{Batch: r.Batch, New: added, Held: held, Limit: limit}
}

// readPolicy takes what is unknown in the way that refuses and shows least. The schema's validators report a bad time or marking.
func (r *Result) readPolicy(a Arguments, diags *diag.Diagnostics) {
	policy := &r.Policy
	policy.HoldBadValues = a.HoldBadValues.ValueBool() || a.HoldBadValues.IsUnknown()
	policy.MinConfidence = int(a.MinConfidence.ValueInt64())
	policy.ValidAt, _ = intake.ParseTime(a.ValidAt.ValueString())
	policy.ShowTLP, _ = intake.ParseTLP(a.ShowTLP.ValueString())
	if policy.AssumedTLP, _ = intake.ParseTLP(a.AssumeTLP.ValueString()); a.AssumeTLP.IsUnknown() {
		policy.AssumedTLP = tlp.Red
	}
	r.eachKnown(a.Release, path.Root("release"), diags, func(_ int, text string) error { return policy.Release.Add(text) })
	r.eachKnown(a.Columns, path.Root("columns"), diags, func(_ int, text string) error {
		column, err := intake.ParseColumn(text)
		policy.Columns = append(policy.Columns, column)
		return err
	})
	r.Provisional = r.Incomplete || a.HoldBadValues.IsUnknown() || a.ValidAt.IsUnknown() || a.MinConfidence.IsUnknown()
	r.Incomplete = r.Provisional || a.AssumeTLP.IsUnknown() || a.ShowTLP.IsUnknown() || a.ReviewLimit.IsUnknown()
}

// parseList leaves a zero key for each element that is unknown or wrong.
func (r *Result) parseList(list List, diags *diag.Diagnostics) []indicator.Key {
	keys := make([]indicator.Key, len(list.Values.Elements()))
	r.eachKnown(list.Values, path.Root(list.Name), diags, func(i int, text string) error {
		key, err := indicator.ParseKey(list.Type, text)
		if refusal, refused := errors.AsType[*indicator.Error](err); refused {
			return errors.New("the value " + refusal.Reason)
		}
		keys[i] = key
		return err
	})
	return keys
}

func (r *Result) readFiles(a Arguments, names types.List, argument string, diags *diag.Diagnostics) {
	seen := map[string]bool{}
	r.eachKnown(names, path.Root(argument), diags, func(i int, name string) error {
		if at := path.Root(argument).AtListIndex(i); !seen[name] {
			if data, loaded := Load(name, at, diags); loaded {
				r.readSource(a, intake.Source{Name: name, Data: data, Prose: argument == "text_sources"}, at, diags)
			}
		}
		seen[name] = true
		return nil
	})
}

func (r *Result) readDocuments(a Arguments, diags *diag.Diagnostics) {
	r.Incomplete = r.Incomplete || a.Documents.IsUnknown()
	documents := a.Documents.Elements()
	for _, name := range slices.Sorted(maps.Keys(documents)) {
		switch text, _ := documents[name].(types.String); {
		case text.IsUnknown():
			r.Incomplete = true
		case text.IsNull():
			diags.Append(diagnose.Invalid(documentsPath.AtMapKey(name), errors.New(`a null is not allowed here; give "" for no text`)))
		default:
			r.readSource(a, intake.Source{Name: name, Data: []byte(text.ValueString()), IsText: true}, documentsPath.AtMapKey(name), diags)
		}
	}
}

func (r *Result) readSource(a Arguments, source intake.Source, at path.Path, diags *diag.Diagnostics) {
	if hasUnknown(a.Columns) { // A table may be refused without its columns.
		return
	}
	if file, err := r.Policy.Read(source); err != nil {
		Refuse(source.Name, at, intake.WithAdvice(err), diags)
	} else {
		r.Inputs = append(r.Inputs, &Input{File: file, At: at})
	}
}

func hasUnknown(list types.List) bool {
	return list.IsUnknown() || slices.ContainsFunc(list.Elements(), attr.Value.IsUnknown)
}

func (r *Result) eachKnown(list types.List, at path.Path, diags *diag.Diagnostics, visit func(i int, text string) error) {
	r.Incomplete = !EachKnown(list, at, diags, visit) || r.Incomplete
}

// EachKnown visits a list's known strings, and reports the first errors, each on its element. It returns whether all are known.
func EachKnown(list types.List, at path.Path, diags *diag.Diagnostics, visit func(i int, text string) error) bool {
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
	return !hasUnknown(list)
}
