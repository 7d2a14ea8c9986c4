// Package resources holds the managed resources.
package resources

// schemaVersion is that of every collection resource. Raising one needs a state upgrader.
const schemaVersion = 1
