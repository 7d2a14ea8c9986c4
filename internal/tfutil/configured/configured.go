// Package configured holds what the provider block gives to every resource and data source.
package configured

import (
	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/indicator/knowngood"
)

// Provider is made once in a run. Before the provider block is read, as during validation, it is the zero value.
type Provider struct {
	Client    *client.Client
	KnownGood KnownGood
}

// KnownGood is the values that are never filed or blocked.
type KnownGood struct {
	// Set is nil, and covers nothing, while an argument is unknown.
	*knowngood.Set
	// UnknownArgument names an argument whose value comes only at apply, if there is one.
	UnknownArgument string
}

// Known reports whether the set can be relied on. Nothing may be sent or listed until it can.
func (k KnownGood) Known() bool { return k.Set != nil }
