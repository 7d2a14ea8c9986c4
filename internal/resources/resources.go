// Package resources holds the managed resources.
package resources

// Raising a schema's version needs a state upgrader.
const (
	schemaVersion = 1
	// reviewSchemaVersion is that of collection_reports and collection_stix.
	reviewSchemaVersion = 2
)
