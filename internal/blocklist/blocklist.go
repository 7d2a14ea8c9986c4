package blocklist

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform-provider-threatintel/internal/client"
)

// Query describes a blocklist.
type Query struct {
	Rules
	Categories []client.Category
	CacheDir   string // empty means no cache
}

// Result is a blocklist, with what went wrong with its cache and was mended.
type Result struct {
	Lists
	CacheWarnings []string
}

// category is one that is up to date.
type category struct {
	scores   table
	warnings []string
}

// Build returns the whole blocklist or an error, never a part of it.
//
// Categories are pulled one after another. That keeps one base in flight, and after a failure, a spent
// quota or max_records, no further base is paid for.
func Build(ctx context.Context, c *client.Client, q Query) (Result, error) {
	names := slices.Compact(slices.Sorted(slices.Values(q.Categories)))
	files, err := cacheFiles(c, q.CacheDir, names)
	if err != nil {
		return Result{}, err
	}
	var (
		tables   []table
		warnings []string
	)
	for _, name := range names {
		current, err := client.Once(ctx, c, fmt.Sprintf("%q %q", name, files[name].path), func() (category, error) {
			return update(tflog.SetField(ctx, "category", name), &follower{client: c, category: name}, files[name])
		})
		if err != nil {
			return Result{}, fmt.Errorf("category %s: %w", name, err)
		}
		tables, warnings = append(tables, current.scores), append(warnings, current.warnings...)
	}
	lists, err := merge(tables, q.Rules)
	tflog.Info(ctx, "Merged the blocklist", map[string]any{"ipv4_blocks": len(lists.IPv4), "ipv6_blocks": len(lists.IPv6)})
	return Result{Lists: lists, CacheWarnings: warnings}, err
}

// update holds the cache's lock while it pulls, so that a second run waits and then needs only deltas.
func update(ctx context.Context, f *follower, file cacheFile) (category, error) {
	if file.path == "" {
		err := f.catchUp(ctx)
		return category{scores: f.scores}, err
	}
	unlock, err := file.lock(ctx)
	if err != nil {
		return category{}, err
	}
	defer unlock()

	if f.chain, err = file.load(); errors.Is(err, errUntrusted) {
		f.warnings = append(f.warnings, fmt.Sprintf("The base of %s was pulled again, because %s %s.", f.category, file.path, err))
	} else if err != nil {
		return category{}, err
	}

	err = f.catchUp(ctx)
	if errors.Is(err, errRefused) {
		err = fmt.Errorf("%w (if this lasts, delete %s)", err, file.path)
	}
	if f.changed { // Also after a failure: what was pulled is paid for.
		if err := file.store(f.chain); err != nil {
			f.warnings = append(f.warnings, fmt.Sprintf("%s could not be saved, so the next run pulls the same records again: %s.", f.category, err))
		}
	}
	return category{scores: f.scores, warnings: f.warnings}, err
}
