package datasources

import (
	"fmt"

	"terraform-provider-threatintel/internal/indicator/knowngood"
)

// knownGood returns the provider's known-good values. Call it before any request: a result made without them could not be trusted.
func (r *read) knownGood() (*knowngood.Set, error) {
	if !r.good.Known() {
		return nil, &problem{summary: "Known-good values are not known yet", detail: fmt.Sprintf(
			"The provider's %s depends on a value that is known only after apply, and this data source must leave those values out. "+
				"Apply what it depends on first, with -target, or name that in the data source's depends_on so that it is read at apply.",
			r.good.UnknownArgument)}
	}
	return r.good.Set, nil
}
