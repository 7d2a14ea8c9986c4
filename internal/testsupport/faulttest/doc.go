// Package faulttest holds one test: every resource and data source, while each of its requests in turn gets each kind of bad answer.
//
// It takes the types from the provider's catalog and their arguments from examples/, so a new type needs nothing here.
// It calls the provider's protocol server directly, since thousands of CLI runs would take too long.
package faulttest
