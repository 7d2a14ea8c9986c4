package sandbox

import (
	"math"
	"net/http"
	"strconv"
	"time"
)

// chain is a category's reputation as a base and a series of deltas.
type chain struct {
	// current is the base with every delta merged in.
	current []IPRow
	deltas  [][]IPRow
	// seen gives, for each valid pull id, how many deltas its holder has had.
	seen map[int64]int
}

// SetBase replaces a category's content and expires its pull ids.
func (s *Server) SetBase(name string, rows []IPRow) {
	defer s.lock()()
	s.category(name).current = dated(rows)
	s.category(name).expirePulls()
}

// PublishDelta adds one delta to a category's chain; a pull gives one delta at a time. One with no rows still has an id of its own.
func (s *Server) PublishDelta(name string, rows []IPRow) {
	defer s.lock()()
	s.category(name).publish(dated(rows))
}

// ExpirePulls answers 410 to every pull id given out so far for a category. Its content stays.
func (s *Server) ExpirePulls(name string) {
	defer s.lock()()
	s.category(name).expirePulls()
}

func (ch *chain) expirePulls() { ch.deltas, ch.seen = nil, map[int64]int{} }

func (ch *chain) publish(delta []IPRow) {
	newest := make(map[string]int, len(delta))
	for i, row := range delta {
		newest[expanded(row.IP)] = i
	}
	kept := ch.current[:0]
	for _, row := range ch.current {
		if _, replaced := newest[expanded(row.IP)]; !replaced {
			kept = append(kept, row)
		}
	}
	for i, row := range delta {
		if newest[expanded(row.IP)] == i {
			kept = append(kept, row)
		}
	}
	ch.current, ch.deltas = kept, append(ch.deltas, delta)
}

func (s *Server) newPullID(ch *chain, seen int) int64 {
	s.lastPullID++
	ch.seen[s.lastPullID] = seen
	return s.lastPullID
}

func (s *Server) pull(c call, cat *category) response {
	q, ch := c.query(), &cat.chain
	id := q.integer("pull_id", 0, 0, math.MaxInt64)
	seen, valid := ch.seen[id]
	switch {
	case q.problem != "":
		return badRequest(q.problem)
	case !q.Has("pull_id"):
		return pulled(ch.current, s.newPullID(ch, len(ch.deltas)))
	case !valid:
		return failure(http.StatusGone, "The pull id has expired.")
	case seen < len(ch.deltas):
		return pulled(ch.deltas[seen], s.newPullID(ch, seen+1))
	case c.quirks.ChainEnd == ChainEndsEmpty:
		return pulled(nil, s.newPullID(ch, seen))
	case c.quirks.ChainEnd == ChainEndsUnchanged && seen > 0:
		return pulled(ch.deltas[seen-1], id)
	default:
		return pulled(nil, id)
	}
}

func pulled(rows []IPRow, id int64) response {
	type item struct {
		IP      string `json:"ip"`
		Created string `json:"created"`
		Score   string `json:"score"`
	}
	// Bulk rows share their time, and formatting it is most of the work for a million of them.
	var last time.Time
	var created string
	items := mapped(rows, func(row IPRow) item {
		if !row.Created.Equal(last) {
			last, created = row.Created, withMillis(row.Created)
		}
		return item{expanded(row.IP), created, strconv.FormatFloat(row.Score, 'f', -1, 64)}
	})
	return ok(struct {
		Data      []item `json:"data"`
		PullID    int64  `json:"pullID"`
		CreatedAt string `json:"createdAt"`
	}{items, id, withoutMillis(time.Now())}).costing(len(items))
}
