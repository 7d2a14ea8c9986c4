package blocklist

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/client/wire"
)

// Query describes a list for a firewall.
type Query struct {
	Rules
	Categories       []client.Category
	CacheDir         string // empty means no cache
	MaxShrinkPercent wire.Optional[float64]
}

// Result is a blocklist, with the facts that its warnings need.
type Result struct {
	Lists
	Sizes         []Size
	EmptyBases    []client.Category
	CacheWarnings []string
}

// Size counts a category's rows that reach the lowest listed score.
type Size struct {
	Category    client.Category
	Cached, Now int
}

// ShrankBy reports whether the category has lost more than the percentage of its cached rows.
func (s Size) ShrankBy(percent float64) bool {
	return float64(s.Cached-s.Now)*100 > percent*float64(s.Cached)
}

// ShrinkError refuses a category that lost more than MaxShrinkPercent. The cache is left as it was.
type ShrinkError struct{ Size }

func (e *ShrinkError) Error() string {
	return fmt.Sprintf("it fell from %d rows to %d", e.Cached, e.Now)
}

// category is a category's scores as the cache had them, and as they are now.
type category struct {
	cached, scores table
	emptyBase      bool
	warnings       []string
}

func (c category) size(name client.Category, minScore float64) Size {
	return Size{Category: name, Cached: c.cached.rowsFrom(minScore), Now: c.scores.rowsFrom(minScore)}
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
		tables []table
		result Result
	)
	for _, name := range names {
		work := fmt.Sprintf("%q %q", name, files[name].path)
		if q.MaxShrinkPercent.Valid { // Lists with other guards must each judge the category. They still share its pulls.
			work += fmt.Sprint(q.MaxShrinkPercent.Value, q.MinScore)
		}
		current, err := client.Once(ctx, c, work, func() (category, error) {
			return update(tflog.SetField(ctx, "category", name), &follower{client: c, category: name}, files[name], q)
		})
		if err != nil {
			return Result{}, fmt.Errorf("category %s: %w", name, err)
		}
		tables = append(tables, current.scores)
		result.Sizes = append(result.Sizes, current.size(name, q.MinScore))
		result.CacheWarnings = append(result.CacheWarnings, current.warnings...)
		if current.emptyBase {
			result.EmptyBases = append(result.EmptyBases, name)
		}
	}
	result.Lists = merge(tables, q.Rules)
	tflog.Info(ctx, "Merged the blocklist", map[string]any{"ipv4_blocks": len(result.IPv4), "ipv6_blocks": len(result.IPv6)})
	return result, nil
}

// update holds the cache's lock while it pulls, so that a second run waits and then needs only deltas.
func update(ctx context.Context, f *follower, file cacheFile, q Query) (category, error) {
	if file.path == "" {
		err := f.catchUp(ctx)
		return category{scores: f.scores, emptyBase: f.emptyBase}, err
	}
	unlock, err := file.lock(ctx, lockTimeouts*f.client.RequestTimeout())
	if err != nil {
		return category{}, err
	}
	defer unlock()

	// The file is read once, so that every list in a run is compared with the same sizes.
	cache, err := client.Once(ctx, f.client, file.path, file.open)
	if errors.Is(err, errUntrusted) {
		f.warnings = append(f.warnings, fmt.Sprintf("The base of %s was pulled again, because %s %s.", f.category, file.path, err))
		cache = &runCache{file: file}
	} else if err != nil {
		return category{}, err
	}

	f.chain = cache.found
	err = f.catchUp(ctx)
	if errors.Is(err, errRefused) {
		err = fmt.Errorf("%w (if this lasts, delete %s)", err, file.path)
	}
	current := category{cached: cache.found.scores, scores: f.scores, emptyBase: f.emptyBase, warnings: f.warnings}

	// An expired chain that got no new base has shrunk too, so its file stays for the next run to compare with.
	if size := current.size(f.category, q.MinScore); q.MaxShrinkPercent.Valid && size.ShrankBy(q.MaxShrinkPercent.Value) {
		if err == nil {
			err = &ShrinkError{size}
		}
		return category{}, errors.Join(err, cache.keepAsFound())
	}
	if f.changed { // Also after a failure: what was pulled is paid for.
		if err := cache.replace(f.chainToCache()); err != nil {
			current.warnings = append(current.warnings,
				fmt.Sprintf("%s could not be saved, so the next run pulls the same records again: %s.", f.category, err))
		}
	}
	return current, err
}
