package sandbox

import (
	"cmp"
	"slices"
)

func listAttachments(c call, f *casefile) response {
	q := c.query()
	p := q.page(unlimited, unlimited)
	if q.problem != "" {
		return badRequest(q.problem)
	}
	paging := c.quirks.AttachmentPaging
	if paging == LimitIgnored || paging == PagingIgnored {
		p.limit = q.maxPage
	}
	if paging == SkipIgnored || paging == PagingIgnored {
		p.skip = 0
	}
	if p.skip == 0 && c.quirks.KeyPlace != KeysInContents {
		f.keys.countRead(c.quirks)
	}

	list := attachmentList{f, f.listedUploads(), f.attachedKeys(c.quirks)}
	start, end := p.bounds(len(list.uploads) + len(list.keys))
	items, indexAt := make([]attachment, 0, end-start), list.order(c.quirks.AttachmentOrder)
	for place := start; place < end; place++ {
		if i := indexAt(place); i < len(list.uploads) {
			items = append(items, list.uploads[i].record)
		} else {
			items = append(items, f.keyAttachment(list.keys[i-len(list.uploads)], c.quirks).record)
		}
	}
	if len(items) == 0 && c.quirks.NullForEmpty {
		items = nil
	}
	return ok(map[string][]attachment{"attachments": items}).costing(len(items)).listing(len(items))
}

// attachmentList is indexed as the uploads followed by the keys.
type attachmentList struct {
	of      *casefile
	uploads []storedUpload
	keys    []Key
}

// order gives the index of the attachment at each place in the list.
func (l attachmentList) order(order AttachmentOrder) (indexAt func(place int) int) {
	uploads, all := len(l.uploads), len(l.uploads)+len(l.keys)
	switch order {
	case KeysFirst:
		return func(place int) int { return (place + uploads) % all }
	case NewestFirst:
		return func(place int) int { return (uploads - 1 - place + all) % all }
	case ByArrival:
		return sortedBy(l, func(u storedUpload) int { return u.arrival }, func(k Key) int { return l.of.keys.held[k] })
	case ByArrivalReversed:
		return sortedBy(l, func(u storedUpload) int { return -u.arrival }, func(k Key) int { return -l.of.keys.held[k] })
	case ByName:
		return sortedBy(l, func(u storedUpload) string { return u.Filename }, func(k Key) string { return k.Value })
	case ByID:
		return sortedBy(l, func(u storedUpload) string { return u.record.ID }, l.of.keyID)
	default:
		return func(place int) int { return place }
	}
}

func sortedBy[T cmp.Ordered](l attachmentList, ofUpload func(storedUpload) T, ofKey func(Key) T) (indexAt func(place int) int) {
	ranks := slices.Concat(mapped(l.uploads, ofUpload), mapped(l.keys, ofKey))
	indexes := make([]int, len(ranks))
	for i := range indexes {
		indexes[i] = i
	}
	slices.SortFunc(indexes, func(a, b int) int { return cmp.Or(cmp.Compare(ranks[a], ranks[b]), a-b) })
	return func(place int) int { return indexes[place] }
}
