package transport

import "testing"

func TestWhatTheBodyOfA2xxProves(t *testing.T) {
	t.Parallel()
	for _, group := range []struct {
		readFails, writeFails bool
		bodies                []string
	}{
		{false, false, []string{
			``, `{}`, `[]`, `null`, `OK`, `"Created"`, `{"status": "ok", "error": null, "errors": [ ]}`,
			`{"success": true, "message": "Thanks"}`, `{"status": "500 reports queued"}`, `{"status": "500 created, 0 reports failed"}`,
			`{"status": "Uploaded failed_logins.xml"}`, `{"status": "ok", "failed": 0, "rejected": [], "timed_out": false}`,
			`{"result": {"cats": {"An invalid site": true}}}`, `{"status": 0}`, `{"rows": [], "ok": 1, "message": "No rows found"}`,
			`{"status": "Imported 3 reports, 0 failed"}`, `{"status": "done with no errors"}`, `{"status": "queued"}`, `{"status": 200}`,
			`{"status": "500 reports created"}`, `{"status": "Imported error.xml"}`, `{"message": "Reports created"}`,
			`{"ok": true, "id": "a", "collection": {"error": "a title"}}`, `[{"status": "ok"}]`,
		}},
		{true, true, []string{
			`{"success": false}`, `{"ok": "false"}`, `{"errors": ["bad key"]}`, `{"error": {"code": 7}}`, `{"error": true}`,
			`{"rows": [1], "error": "timeout"}`, `{"Status": "FAILED"}`, `{"status": "Import failed."}`, `{"status": false}`,
			`{"status": "Service Unavailable"}`, `{"status": "501 Not Implemented"}`, `{"status": "unsuccessful"}`, `{"status": "partial"}`,
			`{"status": "quota exceeded"}`, `{"status": "busy, try again later"}`, `{"status": "ok", "failed": 500}`, `{"success": 0}`,
			`{"errorMessage": "db down"}`, `{"error_description": "db down"}`, `{"result": "error"}`, `{"httpCode": "503"}`,
			`{"status": "ok", "message": "Could not store the keys"}`, `{"rows": [], "message": "Query timed out"}`, `{"timed_out": true}`,
			`{"status": "import_error"}`, `{"status": 503}`, `{"statusCode": 500}`, `{"status": "498 created, 2 failed"}`,
			`{"message": "Nothing was added"}`, `{"messageId": "CSI0001E", "messageDescription": "Try later"}`,
		}},
		{false, true, []string{
			`Service Unavailable`, `"try later"`, `false`, `{"status": "o`, `{"message": "Please wait"}`, `[{"ok": true}, {"ok": false}]`,
			`Not created`, `{"rows": [], "message": "Nothing found"}`,
		}},
	} {
		for _, body := range group.bodies {
			_, readFails := failureIn([]byte(body), false)
			if _, writeFails := failureIn([]byte(body), true); readFails != group.readFails || writeFails != group.writeFails {
				t.Errorf("%s fails a read: %t, and a write: %t", body, readFails, writeFails)
			}
		}
	}
}
