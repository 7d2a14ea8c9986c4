package resources

import (
	"cmp"
	"hash/fnv"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/keyledger"
)

// listing is what is remembered of a collection's list of attachments. It never changes, so resources can share it.
type listing struct {
	outline outline
	keys    *keyledger.Shown
	partial bool // keys has only those of one resource
}

// outline is a few rows of a list, in order, with the first and the last among them.
// A row that is lost or added moves every row after it, so these show whether the list has changed.
type outline []landmark

// landmark is a row at its place in the list.
type landmark struct {
	At     int    `json:"at"`
	Digest uint64 `json:"digest,string"`
	File   bool   `json:"file,omitzero"`
}

// maxLandmarks leaves room in ten records for the collection's own record, an upload and a link.
const maxLandmarks = 6

func landmarkOf(at int, row client.Holding) landmark {
	digest := fnv.New64a()
	for _, field := range []string{row.ID.Value, row.MD5.Value, row.SHA256.Value, row.Report.Title.Value} {
		_, _ = digest.Write(append([]byte(field), 0)) // Writing to a hash cannot fail.
	}
	return landmark{At: at, Digest: digest.Sum64(), File: isFile(row)}
}

// isFile leaves out the report keys, to which the service may give a file too.
func isFile(row client.Holding) bool {
	return (row.SHA256.Valid || row.MD5.Valid) && !slices.Contains(indicator.Types, indicator.Type(strings.ToUpper(row.Report.Type.Value)))
}

func (o outline) size() int {
	if len(o) == 0 {
		return 0
	}
	return o[len(o)-1].At + 1
}

// follows reports whether nothing stands between landmark i and the one before it, or the start.
// Only there, and at the end, can new rows be found without reading old ones.
func (o outline) follows(i int) bool { return i == 0 || o[i-1].At == o[i].At-1 }

// isEdge reports whether landmark i is beside such a place.
func (o outline) isEdge(i int) bool { return o.follows(i) || i == len(o)-1 || o.follows(i+1) }

// thinned keeps the rows beside which a list in order of arrival grows: its ends, and the pair where files and keys meet.
// The rest are spread evenly, since in a sorted list a lost row and a new one move only the rows between them.
func (o outline) thinned() outline {
	if len(o) <= maxLandmarks {
		return o
	}
	last := len(o) - 1
	kept := []int{0, last}
	for i := 1; i <= last; i++ {
		if o.follows(i) && o[i-1].File != o[i].File {
			kept = append(kept, i-1, i)
			break
		}
	}
	for part, parts := 1, maxLandmarks-len(kept)+1; part < parts; part++ {
		place := o[0].At + (o[last].At-o[0].At)*part/parts
		i, _ := slices.BinarySearchFunc(o, place, func(mark landmark, place int) int { return cmp.Compare(mark.At, place) })
		kept = append(kept, i)
	}
	slices.Sort(kept)
	var thin outline
	for _, i := range slices.Compact(kept) {
		thin = append(thin, o[i])
	}
	return thin
}

// rowsRead is what is kept of rows that were read: their keys as fingerprints, their files, and a few landmarks.
type rowsRead struct {
	keys      keyledger.Shown
	files     []client.Holding
	landmarks outline
}

// add takes a page that starts at this place in the list. Pages come in the list's order.
func (r *rowsRead) add(start int, page []client.Holding) {
	marks := make(outline, len(page))
	for i, row := range page {
		r.keys.Add(row.Report.Type.Value, row.Report.Title.Value)
		if marks[i] = landmarkOf(start+i, row); marks[i].File {
			r.files = append(r.files, row)
		}
	}
	r.landmarks = append(r.landmarks, marks.thinned()...)
}
