// Package functions holds the provider-defined functions, one to a file.
package functions
