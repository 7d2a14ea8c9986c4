package datasources

import "fmt"

// rowLimit is the limit argument of a paged read.
type rowLimit struct{ argument[int] }

func limitOf(rows string, fallback int) rowLimit {
	return rowLimit{whole("limit", fmt.Sprintf("Most %s to return, across pages. Default %d.", rows, fallback), 1).or(fallback)}
}

// warnIfCut tells a user who set no limit that the default one hid some rows.
func (l rowLimit) warnIfCut(r *read, what string, truncated bool) {
	if truncated && !l.given(r) {
		r.warn(fmt.Sprintf("Only the first %d %s were read", l.fallback, what),
			"More exist than the default limit, so the result is truncated. Raise limit, or narrow the query. "+
				"Setting limit also ends this warning.")
	}
}
