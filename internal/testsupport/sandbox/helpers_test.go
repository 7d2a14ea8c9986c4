package sandbox_test

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

type fixture struct {
	*sandbox.Server
	t      testing.TB
	client *http.Client
}

func start(t testing.TB, quirks sandbox.Quirks) fixture {
	t.Helper()
	s, err := sandbox.Start(sandbox.Options{Quirks: quirks, Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return fixture{s, t, s.Client()}
}

// try sends a request as the main account. Headers come as name and value, and an empty value removes one.
func (f fixture) try(method, url, body string, headers ...string) (status int, answer string, err error) {
	request, err := http.NewRequestWithContext(f.t.Context(), method, url, strings.NewReader(body))
	if err != nil {
		return 0, "", err
	}
	request.SetBasicAuth(sandbox.APIKey, sandbox.APIPassword)
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		if request.Header.Set(headers[i], headers[i+1]); headers[i+1] == "" {
			request.Header.Del(headers[i])
		}
	}
	response, err := f.client.Do(request)
	if err != nil {
		return 0, "", err
	}
	defer func() { _ = response.Body.Close() }()
	content, err := io.ReadAll(response.Body)
	return response.StatusCode, string(content), err
}

func (f fixture) expect(want int, method, url, body string, headers ...string) string {
	f.t.Helper()
	status, answer, err := f.try(method, url, body, headers...)
	if err != nil || status != want {
		f.t.Fatalf("%s %s: got %d %q, %v; want %d", method, url, status, answer, err, want)
	}
	return answer
}

func (f fixture) get(path string) string {
	f.t.Helper()
	return f.expect(http.StatusOK, "GET", f.BaseURL+path, "")
}

func decode[T any](t testing.TB, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return value
}

func mustHold(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s is not in %s", part, text)
		}
	}
}
