package provider

import (
	"fmt"

	"terraform-provider-threatintel/internal/client"
)

// ConfigFromEnvironment is what an empty provider block resolves to.
func ConfigFromEnvironment() (client.Config, error) {
	config, diags := block{}.resolve()
	if problems := diags.Errors(); len(problems) > 0 {
		return config, fmt.Errorf("%s: %s", problems[0].Summary(), problems[0].Detail())
	}
	return config, nil
}
