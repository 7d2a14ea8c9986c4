package client_test

import (
	"net/http"
	"testing"

	"terraform-provider-threatintel/internal/client"
)

func TestWhichConflictIsADuplicate(t *testing.T) {
	for message, want := range map[string]bool{
		"Report exists":                          true,
		"Duplicate key lock.example.com":         true,
		"The collection already holds this key.": true,
		"":                                       false,
		"A lock already exists on this case":     false,
		"The collection no longer exists":        false,
		"Duplicate request: one is in progress.": false,
	} {
		if got := client.IsDuplicate(&client.StatusError{Status: http.StatusConflict, Message: message}); got != want {
			t.Errorf("%q is a duplicate: %t, want %t", message, got, want)
		}
	}
}
