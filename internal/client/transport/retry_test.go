package transport

import (
	"net/http"
	"testing"
	"time"
)

func TestRetryAfterForms(t *testing.T) {
	t.Parallel()
	for value, want := range map[string]time.Duration{"7": 7 * time.Second, "Thu, 01 Jan 2015 00:00:09 GMT": 9 * time.Second,
		"soon": 0, "": 0} {
		if got := retryAfter(http.Header{"Retry-After": {value}, "Date": {"Thu, 01 Jan 2015 00:00:00 GMT"}}); got != want {
			t.Errorf("Retry-After %q = %s, want %s", value, got, want)
		}
	}
}
