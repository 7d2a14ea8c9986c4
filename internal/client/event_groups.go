package client

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"time"

	"terraform-provider-threatintel/internal/client/wire"
)

// eventFieldPaths finds each field of an Event by the name that users see.
var eventFieldPaths = fieldPaths(reflect.TypeFor[Event]())

// The names that events can be grouped by, and those of them that identify a person.
var (
	EventFields    = slices.Sorted(maps.Keys(eventFieldPaths))
	IdentityFields = slices.Sorted(maps.Keys(fieldPaths(reflect.TypeFor[EventIdentity]())))
)

func fieldPaths(record reflect.Type) map[string][]int {
	paths := map[string][]int{}
	for field := range record.Fields() {
		if name := field.Tag.Get("tfsdk"); name != ",inline" {
			paths[name] = field.Index
			continue
		}
		for name, path := range fieldPaths(field.Type) {
			paths[name] = slices.Concat(field.Index, path)
		}
	}
	return paths
}

// text is a field as Terraform's tostring would show it, or "" where it is absent.
func (e *Event) text(name string) string {
	var text string
	present := true
	switch field := reflect.ValueOf(e).Elem().FieldByIndex(eventFieldPaths[name]).Addr().Interface().(type) {
	case interface{ Get() (string, bool) }:
		text, present = field.Get()
	case *wire.Integer:
		text, present = strconv.FormatInt(field.Value, 10), field.Valid
	case *wire.Number:
		text, present = strconv.FormatFloat(field.Value, 'f', -1, 64), field.Valid
	case *wire.Flag:
		text, present = strconv.FormatBool(field.Value), field.Valid
	case *wire.Time:
		text, present = field.Value.Format(time.RFC3339Nano), field.Valid
	}
	if !present {
		return ""
	}
	return text
}

// EventGroup counts the events that agree in some fields.
type EventGroup struct {
	Values map[string]string `tfsdk:"values" doc:"Each name in group_by with its value as text, which is empty where it is absent."`
	Count  int               `tfsdk:"count" doc:"Number of events with those values."`
}

type eventGroups struct {
	names  []string
	groups map[string]*countedValues
}

type countedValues struct {
	values []string // in the order of names
	count  int
}

func newEventGroups(names []string) eventGroups {
	return eventGroups{names, map[string]*countedValues{}}
}

func (g eventGroups) add(event *Event) {
	if len(g.names) == 0 {
		return
	}
	values := make([]string, len(g.names))
	for i, name := range g.names {
		values[i] = event.text(name)
	}
	key := fmt.Sprintf("%q", values)
	if g.groups[key] == nil {
		g.groups[key] = &countedValues{values: values}
	}
	g.groups[key].count++
}

// largestFirst orders groups of one size by their values, so that equal events give equal results.
func (g eventGroups) largestFirst() []EventGroup {
	sorted := slices.SortedFunc(maps.Values(g.groups), func(a, b *countedValues) int {
		return cmp.Or(cmp.Compare(b.count, a.count), slices.Compare(a.values, b.values))
	})
	groups := make([]EventGroup, len(sorted))
	for i, group := range sorted {
		groups[i] = EventGroup{Values: map[string]string{}, Count: group.count}
		for j, name := range g.names {
			groups[i].Values[name] = group.values[j]
		}
	}
	return groups
}
