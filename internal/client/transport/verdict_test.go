package transport

import (
	"net/http"
	"testing"
)

func TestWhichAnswerProvesAWrite(t *testing.T) {
	t.Parallel()
	for want, bodies := range map[bool][]string{
		true: {
			``, `{}`, "{ }\n", `[]`, `null`, `OK`, `true`, `"Created"`, `{"status": "ok", "error": null, "errors": [ ]}`,
			`{"success": true, "message": "Thanks"}`, `{"status": "500 reports queued"}`, `{"status": "500 created, 0 reports failed"}`,
			`{"status": "Uploaded failed_logins.xml"}`, `{"status": "ok", "failed": 0, "rejected": [], "timed_out": false}`,
			`{"status": "done with no errors"}`, `{"status": "Accepted for processing"}`, `{"status": 200}`,
			`{"statusCode": "201 Created"}`, `{"status": "Import finished: 500 report(s) inserted"}`,
			`{"status": "Created 500 of 500 reports."}`, `{"message": "Reports were successfully added to the collection"}`,
			`{"ok": true, "id": "a", "found": true, "collection": {"error": "a title"}, "links": []}`, `[{"status": "ok"}]`, `{"ok": 1}`,
			`{"status": "Collection updated"}`, `{"status": "submitted"}`,
			`{"created": 500, "requestId": "r-1"}`, `{"result": {"status": "SUCCESS", "createdAt": "2026-01-01T00:00:00Z"}}`,
			`{"status": "Imported [{IP 192.0.2.1} {MAL MD5:0123456789abcdef0123456789abcdef} {VUL CVE-2099-0001} {IP 2001:db8::1}]"}`,
		},
		false: {
			`{"status": "No reports were created"}`, `{"status": "0 reports created"}`, `{"status": "The reports have not been added"}`,
			`{"created": 0}`, `{"result": {"error": "db down"}}`, `{"status": "No indicators were imported"}`, `{"created": -1}`,
			`{"status": "ok", "created": 0}`, `{"status": "ok", "created": []}`, `{"status": "ok", "created": 499}`, `{"created": null}`,
			`{"status": "3 of 500 created"}`, `{"status": "498 created, 2 failed"}`, `{"status": "created:0"}`, `{"status": "not_created"}`,
			`{"status": "ok", "dryRun": true}`, `{"status": "ok", "rejected": [{"id": "a"}]}`, `{"success": true, "data": {"added": 0}}`,
			`{"status": "ok", "message": "Could not store the keys"}`, `{"status": "Keine Berichte erstellt"}`, `{"status": "失败 ok"}`,
			`{"status": "pending"}`, `{"status": ""}`, `{"status": 0}`, `{"status": 503}`, `{"success": false}`, `{"id": "a"}`,
			`{"status": "deleted"}`, `{"status": "can't be created"}`, `[{"ok": true}, {"ok": false}]`, `{"status": "ok"`, `false`,
			`Service Unavailable`, `Not created`, `<html><body>OK</body></html>`, `{"ok": true} {"ok": false}`,
		},
	} {
		for _, body := range bodies {
			if got := confirms(Request{Method: http.MethodPost, Traits: Traits{Items: 500}}, []byte(body)); got != want {
				t.Errorf("%s proves a write: %t", body, got)
			}
		}
	}
	if deletion := (Request{Method: http.MethodDelete}); !confirms(deletion, []byte("Deleted")) || confirms(deletion, []byte("Queued")) {
		t.Error("a deletion has words of its own")
	}
}

func TestWhichAnswerFailsARead(t *testing.T) {
	t.Parallel()
	for _, group := range []struct {
		failsList, failsRecord bool
		bodies                 []string
	}{
		{false, false, []string{
			``, `{}`, `[]`, `{"status": "ok", "error": null, "errors": [ ]}`, `{"result": {"cats": {"An invalid site": true}}}`,
			`{"status": 0}`, `{"code": 200}`, `{"rows": [], "ok": 1, "message": "No rows found"}`, `{"message": "0 results found"}`,
		}},
		{true, true, []string{
			`{"success": false}`, `{"ok": "false"}`, `{"errors": ["bad key"]}`, `{"error": {"code": 7}}`, `{"error": true}`,
			`{"rows": [1], "error": "timeout"}`, `{"errorMessage": "db down"}`, `{"error_description": "db down"}`, `{"httpCode": "503"}`,
			`{"rows": [], "message": "Query timed out"}`, `{"rows": [], "message": "The index is warming up"}`, `{"timed_out": true}`,
			`{"status": 503}`, `{"messageId": "CSI0001E", "messageDescription": "Try later"}`, `{"message": "No shard answered"}`,
		}},
		{true, false, []string{`{"Status": "FAILED"}`, `{"status": false}`, `{"status": "partial"}`, `{"result": "error"}`}},
	} {
		for _, body := range group.bodies {
			_, failsList := failureIn([]byte(body), false)
			if _, failsRecord := failureIn([]byte(body), true); failsList != group.failsList || failsRecord != group.failsRecord {
				t.Errorf("%s fails a list: %t, and a record: %t", body, failsList, failsRecord)
			}
		}
	}
}

func TestWhichConflictIsADuplicate(t *testing.T) {
	t.Parallel()
	for want, messages := range map[Outcome][]string{
		AlreadyThere: {
			"Report exists", "Duplicate key lock.example.com", "The collection already holds one of these reports.", "duplicate",
			"Conflict: 192.0.2.1 already exists", "One or more reports already exist in the collection", "already exists: 2001:db8::1",
			"report IP 192.0.2.1 already exists", "Duplicate key 'https://bad.example/a'", "Report key is already in this collection",
		},
		NotKnown: {
			"", "Conflict", "already in progress", "Report 192.0.2.1 already in progress", "The key is already in use by another import",
			"A newer revision of 192.0.2.1 already exists", "Duplicate request", "The collection already has a report import running",
			"A lock already exists on this case", "The collection no longer exists",
		},
	} {
		for _, message := range messages {
			if got := OutcomeOf(&StatusError{Status: http.StatusConflict, Message: message}); got != want {
				t.Errorf("%q has the outcome %d, want %d", message, got, want)
			}
		}
	}
}
