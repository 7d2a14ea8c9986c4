package blocklist

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// BenchmarkMillionRows pulls a base in no order, and keeps its 10,000 highest blocks.
func BenchmarkMillionRows(b *testing.B) {
	rows := sandbox.GenerateIPRows("240.0.0.0", 1_000_000)
	items := make([]string, len(rows))
	for i, at := range rand.New(rand.NewPCG(1, 1)).Perm(len(rows)) { //nolint:gosec // Equal in every run.
		created := time.Unix(1767225600+int64(i), 0).UTC().Format("2006-01-02T15:04:05.000Z")
		items[i] = fmt.Sprintf(`{"ip":%q,"created":%q,"score":"%g"}`, rows[at].IP, created, rows[at].Score)
	}
	s, q := start(b), spamIn("")
	s.script(map[string]string{"": `{"data":[` + strings.Join(items, ",") + `],"pullID":1}`, "1": answer(1)})
	q.MaxEntries = 10_000
	b.ReportAllocs()
	for b.Loop() {
		if result, err := s.build(q); err != nil || len(result.IPv4) != q.MaxEntries {
			b.Fatalf("got %d blocks, %v", len(result.IPv4), err)
		}
	}
}
