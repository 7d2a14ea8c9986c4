package acctest

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-testing/statecheck"
)

// Values maps paths such as "subnets.0.score" to their values as JSON. A last step of "#" is a length.
type Values map[string]string

// Expect checks values of the resource at address. As JSON they tell null from empty, and 1 from "1".
func Expect(address string, values Values) statecheck.StateCheck {
	return expectation{address: address, values: values}
}

type expectation struct {
	address string
	values  Values
}

func (e expectation) CheckState(_ context.Context, req statecheck.CheckStateRequest, resp *statecheck.CheckStateResponse) {
	resp.Error = fmt.Errorf("the state has no %s", e.address)
	for _, resource := range req.State.Values.RootModule.Resources {
		if resource.Address == e.address {
			resp.Error = e.compare(resource.AttributeValues)
		}
	}
}

func (e expectation) compare(attributes map[string]any) error {
	var differences []string
	for _, path := range slices.Sorted(maps.Keys(e.values)) {
		got, err := json.Marshal(valueAt(attributes, strings.Split(path, ".")))
		if err != nil || !equalJSON(got, []byte(e.values[path])) {
			differences = append(differences, fmt.Sprintf("%s.%s = %s, want %s", e.address, path, got, e.values[path]))
		}
	}
	if len(differences) > 0 {
		return fmt.Errorf("\n%s", strings.Join(differences, "\n"))
	}
	return nil
}

func valueAt(value any, path []string) any {
	if len(path) == 0 {
		return value
	}
	switch container := value.(type) {
	case map[string]any:
		if path[0] == "#" {
			return len(container)
		}
		if child, ok := container[path[0]]; ok {
			return valueAt(child, path[1:])
		}
	case []any:
		if path[0] == "#" {
			return len(container)
		}
		if i, err := strconv.Atoi(path[0]); err == nil && i < len(container) {
			return valueAt(container[i], path[1:])
		}
	}
	return "(no such path)"
}

func equalJSON(a, b []byte) bool {
	var left, right any
	return json.Unmarshal(a, &left) == nil && json.Unmarshal(b, &right) == nil && reflect.DeepEqual(left, right)
}
