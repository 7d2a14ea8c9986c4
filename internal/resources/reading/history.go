package reading

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/intake/review"
	"terraform-provider-threatintel/internal/tfutil/framework"
)

// History is the attribute `review`: the text of each recent change, by its number.
// A plan prints all that leaves a string or a list, but hides a map's unchanged entries. So a plan only ever adds to it.
type History map[string]string

const entryName = "change %05d"

// HistoryOf takes the attribute from the prior state. Null gives an empty History.
func HistoryOf(attribute types.Map) History {
	history := History{}
	for name, element := range attribute.Elements() {
		text, _ := element.(types.String)
		history[name] = text.ValueString()
	}
	return history
}

// Add adds a change's text, unless it is empty.
func (h History) Add(text string) History {
	last := 0
	if _, _ = fmt.Sscanf(h.latest(), entryName, &last); text != "" { // With no entry, it stays 0.
		h[fmt.Sprintf(entryName, last+1)] = text
	}
	return h
}

func (h History) latest() string { return slices.Max(append(slices.Collect(maps.Keys(h)), "")) }

const (
	erasedNotice = "No longer shown, since some of it is now marked above show_tlp."
	forgetNotice = "Earlier entries will be forgotten, since some of their values are now marked above show_tlp."
)

// marked returns the names of the entries that show something of a file that is now marked above show_tlp.
func (h History) marked(policy intake.Policy, files []*intake.File) (names []string) {
	marked := slices.DeleteFunc(slices.Clone(files), func(file *intake.File) bool { return !policy.Hides(file.TLP) })
	for name, text := range h {
		if len(marked) > 0 && review.Shows(text, marked) {
			names = append(names, name)
		}
	}
	return names
}

// Erase blanks the entries that show a value which has since been marked. It is for a refresh: a plan would print what it blanks.
func (h History) Erase(policy intake.Policy, files []*intake.File) History {
	for _, name := range h.marked(policy, files) {
		h[name] = erasedNotice
	}
	return h
}

// Hide is Erase for a plan. It adds a notice, on which the earlier entries are forgotten when the state is next loaded.
func (h History) Hide(policy intake.Policy, files []*intake.File) History {
	if len(h.marked(policy, files)) > 0 {
		h.Add(forgetNotice)
	}
	return h
}

// sinceNotice returns the entries from the last of Hide's notices on.
func (h History) sinceNotice() History {
	current := History{}
	for _, name := range slices.Sorted(maps.Keys(h)) {
		if h[name] == forgetNotice {
			clear(current)
		}
		current[name] = h[name]
	}
	return current
}

// Value returns the attribute.
func (h History) Value() types.Map {
	elements := map[string]attr.Value{}
	for name, text := range h {
		elements[name] = types.StringValue(text)
	}
	return types.MapValueMust(types.StringType, elements)
}

// Past either of these, only the latest entry is kept.
const (
	mostEntries      = 20
	mostEarlierLines = 1500
)

func (h History) bounded() History {
	h = h.sinceNotice()
	latest := h.latest()
	lines := -strings.Count(h[latest], "\n")
	for _, text := range h {
		lines += strings.Count(text, "\n")
	}
	if len(h) > mostEntries || lines > mostEarlierLines {
		return History{latest: h[latest]}
	}
	return h
}

// WithBoundedReviews forgets old entries of `review` in these resource types, as Terraform loads their state.
// A plan would print them as removals, and a refresh would report drift. The framework has no hook for state of the current version.
func WithBoundedReviews(server framework.Server, typeNames ...string) framework.Server {
	return boundedReviews{server, typeNames}
}

type boundedReviews struct {
	framework.Server
	typeNames []string
}

func (s boundedReviews) UpgradeResourceState(
	ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest,
) (*tfprotov6.UpgradeResourceStateResponse, error) {
	var state map[string]json.RawMessage
	var history History
	if slices.Contains(s.typeNames, req.TypeName) && req.RawState != nil &&
		json.Unmarshal(req.RawState.JSON, &state) == nil && json.Unmarshal(state["review"], &history) == nil &&
		len(history.bounded()) < len(history) {
		var err error
		if state["review"], err = json.Marshal(history.bounded()); err != nil {
			return nil, err
		}
		if req.RawState.JSON, err = json.Marshal(state); err != nil {
			return nil, err
		}
	}
	return s.Server.UpgradeResourceState(ctx, req)
}
