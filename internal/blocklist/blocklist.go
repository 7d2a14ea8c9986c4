package blocklist

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform-provider-threatintel/internal/client"
)

// Query describes a list for a firewall.
type Query struct {
	Rules
	Guard
	Categories []client.Category
}

// Result is a blocklist, with the facts that its warnings need.
type Result struct {
	Lists
	Sizes
	EmptyBases    []client.Category
	CacheWarnings []string
}

// category is a category's scores as the cache had them, and as they are now.
type category struct {
	cached, scores table
	emptyBase      bool
	// warnings waits until the cache is written, which goes on while the lists are merged.
	warnings func() []string
}

// Build returns the whole blocklist or an error, never a part of it. With no categories it needs neither an account nor a cache.
//
// Categories are pulled one after another. That keeps one base in flight, and after a failure, a spent
// quota or max_records, no further base is paid for.
func Build(ctx context.Context, c *client.Client, q Query) (result Result, err error) {
	names := slices.Compact(slices.Sorted(slices.Values(q.Categories)))
	files, err := cacheFiles(c, q.CacheDir, names)
	if err != nil {
		return Result{}, err
	}
	result.Sizes = q.sizesFor(fmt.Sprint(names))
	var tables []table
	for _, name := range names {
		current, err := q.follow(tflog.SetField(ctx, "category", name), &follower{client: c, category: name}, files[name], result.Sizes)
		if current.warnings != nil {
			defer func() { result.CacheWarnings = append(result.CacheWarnings, current.warnings()...) }()
		}
		if err != nil {
			return Result{}, fmt.Errorf("category %s: %w", name, err)
		}
		tables = append(tables, current.scores)
		if current.emptyBase {
			result.EmptyBases = append(result.EmptyBases, name)
		}
	}
	result.Lists = merge(tables, q.Rules)
	tflog.Info(ctx, "Merged the blocklist", map[string]any{"ipv4_blocks": len(result.IPv4), "ipv6_blocks": len(result.IPv6)})
	return result, nil
}

// follow brings a category up to date, once in a run, and holds it to the size that this list last accepted.
func (q Query) follow(ctx context.Context, f *follower, file cacheFile, sizes Sizes) (category, error) {
	stem := fmt.Sprintf("%s-from-%g", file.stem, q.MinScore)
	listed, err := openHistory(ctx, f.client, stem)
	if err != nil {
		return category{}, err
	}
	all, err := openHistory(ctx, f.client, stem+"-all")
	if err != nil {
		return category{}, err
	}
	sizeOf := func(c category) Size {
		size := c.size(listed, sizes.list, q.MinScore)
		size.Collapsed = c.scores.len() == 0 || Guard{}.refuses(c.size(all, sizes.list, 0))
		return size
	}
	current, err := client.Once(ctx, f.client, file.stem, func() (category, error) {
		return update(ctx, f, file, func(c category) bool { return !q.refuses(sizeOf(c)) })
	})
	if err != nil {
		return current, err
	}
	whole := current.size(all, sizes.list, 0)
	if err := sizes.check("Category "+string(f.category), listed, sizeOf(current)); err != nil {
		return current, errors.Join(err, all.refuse(sizes.list, whole.Accepted))
	}
	sizes.passed[all] = whole.Now
	return current, nil
}

// size counts the rows from a score on.
func (c category) size(accepted *history, list listID, minScore float64) Size {
	rows, found := accepted.last(list)
	if !found { // min_score has changed, or the cache is from a release that kept no sizes.
		rows = c.cached.rowsFrom(minScore)
	}
	return Size{Accepted: rows, Now: c.scores.rowsFrom(minScore)}
}

// update holds the cache's lock while it pulls, so that a second run waits and then needs only deltas.
// Scores that are not believable are not cached, since no delta would repair a faulty base.
func update(ctx context.Context, f *follower, file cacheFile, believable func(category) bool) (category, error) {
	unlock, err := file.lock(ctx, lockTimeouts*f.client.RequestTimeout())
	if err != nil {
		return category{}, err
	}
	cached, err := file.load()
	if errors.Is(err, errUntrusted) {
		f.warnings = append(f.warnings, fmt.Sprintf("The base of %s was pulled again, because %s %s.", f.category, file.path(), err))
	} else if err != nil {
		unlock()
		return category{}, err
	}

	f.chain = cached
	if err = f.catchUp(ctx); errors.Is(err, errRefused) {
		err = fmt.Errorf("%w (if this lasts, delete %s)", err, file.path())
	}
	current := category{cached: cached.scores, scores: f.scores, emptyBase: f.emptyBase}
	keep := f.changed && believable(current) // Also after a failure: what was pulled is paid for.
	save := sync.OnceValue(func() []string {
		defer unlock()
		if !keep {
			return f.warnings
		}
		if err := file.store(f.chainToCache()); err != nil {
			return append(f.warnings,
				fmt.Sprintf("%s could not be saved, so the next run pulls the same records again: %s.", f.category, err))
		}
		return f.warnings
	})
	if err != nil {
		save()
		return category{}, err
	}
	go save()
	current.warnings = save
	return current, nil
}
