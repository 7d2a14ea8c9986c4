package transport

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"
)

// logging leaves out queries, headers and bodies, any of which may hold a secret.
func logging(next Send) Send {
	return func(ctx context.Context, r Request) (Answer, error) {
		started := time.Now()
		answer, err := next(ctx, r)
		tflog.Debug(ctx, "HTTP request", map[string]any{
			"method": r.Method, "path": r.Path, "status": answer.Status, "duration_ms": time.Since(started).Milliseconds(),
		})
		return answer, err
	}
}
