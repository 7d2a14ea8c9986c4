package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// parseFlags exits on a wrong flag.
func parseFlags(args []string) sandbox.Options {
	var o sandbox.Options
	set := flag.NewFlagSet("sandbox", flag.ExitOnError)
	set.StringVar(&o.Dir, "dir", ".sandbox", "`folder` for the CA certificate (ca.pem) and the variables (env)")
	set.IntVar(&o.Port, "port", 0, "loopback port (default: a free one)")
	set.DurationVar(&o.Latency, "latency", 0, "delay of every answer, such as 50ms")
	set.DurationVar(&o.TokenLifetime, "token-lifetime", 0, "how long an access token lasts (default 2h)")
	set.BoolVar(&o.GenerateIPReports, "generate-ip-reports", false, "give every address a report")
	collectionFlags(set, &o.Quirks)
	feedFlags(set, &o.Quirks)
	sharingFlags(set, &o.Quirks.Sharing)
	_ = set.Parse(args)
	if set.NArg() > 0 || o.Dir == "" {
		fmt.Fprintln(os.Stderr, "sandbox takes only flags, and -dir must name a folder")
		set.Usage()
		os.Exit(2)
	}
	return o
}

func collectionFlags(set *flag.FlagSet, q *sandbox.Quirks) {
	choice(set, &q.Keys, "keys", "when a collection shows its keys", "at-once", "late", "never", "respelled")
	choice(set, &q.KeyPlace, "key-place", "where it shows them", "attachments", "attachments-with-file", "contents")
	choice(set, &q.AttachmentOrder, "attachment-order", "order of the attachments",
		"uploads-first", "keys-first", "newest-first", "by-arrival", "by-arrival-reversed", "by-name", "by-id")
	choice(set, &q.AttachmentPaging, "attachment-paging", "how they are paged", "honoured", "limit-ignored", "skip-ignored", "ignored")
	set.BoolVar(&q.NullForEmpty, "null-for-empty", false, "give null for an empty page of attachments")
	set.BoolVar(&q.StatusEchoesUpload, "status-echoes-upload", false, "repeat an upload's keys in its status")
	set.BoolVar(&q.PublicListLatest, "public-list-latest", false, "hold only the newest collection in the plain public list")
	set.BoolVar(&q.PublicListUnpaged, "public-list-unpaged", false, "serve no pages of public collections")
	count(set, &q.LateReads, "late-reads", 2, "reads that miss a late key")
	count(set, &q.MaxBatch, "max-batch", 0, "most keys in one request; 0 for no limit")
	set.BoolVar(&q.RepeatedKeyRefused, "repeated-key-refused", false, "refuse a key that the collection holds")
	set.BoolVar(&q.UploadsUnlisted, "uploads-unlisted", false, "show no attachment for an upload")
	set.BoolVar(&q.UploadsBecomeReports, "uploads-become-reports", false, "show an upload's indicators as keys")
	set.BoolVar(&q.STIX2Refused, "stix2-refused", false, "refuse STIX 2 uploads")
	set.BoolVar(&q.MutualLinks, "mutual-links", false, "link in both directions")
	set.BoolVar(&q.RepeatedLinkRefused, "repeated-link-refused", false, "refuse a link that exists")
	set.BoolVar(&q.EmptyBodies, "empty-bodies", false, "answer writes and errors with no body")
	set.BoolVar(&q.CreateDeleteGone, "create-delete-gone", false, "serve no creation or deletion of collections")
}

func feedFlags(set *flag.FlagSet, q *sandbox.Quirks) {
	choice(set, &q.ChainEnd, "chain-end", "how a delta chain ends", "empty-and-unchanged", "empty", "unchanged")
	count(set, &q.MaxPage, "max-page", 0, "most rows in a page, whatever is asked for; 0 for no cap")
	set.BoolVar(&q.JSONForUnknownRoutes, "json-for-unknown-routes", false, "answer an unknown path with a JSON 404")
	set.BoolVar(&q.ReportsInRows, "reports-in-rows", false, "wrap premium reports in {rows}")
	set.BoolVar(&q.SparseEvents, "sparse-events", false, "leave optional fields out of the events envelope")
	set.BoolVar(&q.EventTotalIgnoresFilter, "event-total-unfiltered", false, "count the events that a filter leaves out too")
	count(set, &q.EventPageSize, "event-page-size", 0, "largest page of events; 0 for the size asked for")
	choice(set, &q.EventPaging, "event-pages", "what later pages of events do", "work", "end-with-204", "run-dry", "bare", "fail", "repeat")
	set.BoolVar(&q.OlderReportPaths, "older-report-paths", false, "serve reports only at their paths of 2020")
	set.BoolVar(&q.URLHistoryAsCategories, "url-history-as-categories", false, "give a URL's history as one set of categories")
	choice(set, &q.TAXII2, "taxii2", "kind of TAXII 2 server",
		"2.1", "2.1-by-date", "2.1-reference", "2.0", "2.0-reference", "2.0-vendor", "2.1-vendor")
	set.BoolVar(&q.TAXII2NextExpires, "taxii2-next-expires", false, "answer 400 to every next")
	choice(set, &q.TAXII2Login, "taxii2-login", "login that the TAXII 2 server takes", "account", "none", "password", "token")
	count(set, &q.TAXII2PageSize, "taxii2-page-size", 0, "largest page of TAXII 2 objects; 0 for 100")
	set.StringVar(&q.TAXIIPath, "taxii-path", "/ti", "`path` of the TAXII endpoint")
	count(set, &q.TAXIIPartSize, "taxii-part-size", 0, "content blocks in each part of a poll result; 0 for one part")
	count(set, &q.TAXIIRetries, "taxii-retries", 0, "RETRY answers before each poll is served")
	set.BoolVar(&q.TAXIIEscaped, "taxii-escaped", false, "send TAXII content as escaped text")
	set.BoolVar(&q.TAXIIPending, "taxii-pending", false, "answer each poll with PENDING first")
}

func sharingFlags(set *flag.FlagSet, q *sandbox.SharingQuirks) {
	count(set, &q.MaxContentLength, "taxii2-max-length", 0, "max_content_length of the TAXII 2 root that takes writes; 0 for 100 MiB")
	count(set, &q.HiddenLength, "taxii2-hidden-length", 0, "a lower limit that it does not advertise; 0 for none")
	count(set, &q.PendingPolls, "taxii2-pending", 0, "polls until the status of a TAXII 2 write is complete")
	set.BoolVar(&q.StatusLost, "taxii2-status-lost", false, "answer each of those polls with 404")
	set.StringVar(&q.Rejects, "taxii2-rejects", "", "refuse the TAXII 2 object for this `value`")
	choice(set, &q.Rejection, "taxii2-rejection", "how it is refused", "in-status", "whole-batch", "midway")
	set.BoolVar(&q.FailsAfterStoring, "taxii2-fails-after-storing", false, "store a TAXII 2 write, and answer 500")
}

// choice defines a flag whose names stand for the constants of T, in order.
func choice[T ~int](set *flag.FlagSet, target *T, name, usage string, names ...string) {
	list := strings.Join(names, ", ")
	set.Func(name, fmt.Sprintf("%s: %s (default %s)", usage, list, names[0]), func(text string) error {
		i := slices.Index(names, strings.ToLower(text))
		if i < 0 {
			return fmt.Errorf("use one of %s", list)
		}
		*target = T(i)
		return nil
	})
}

func count(set *flag.FlagSet, target *int, name string, fallback int, usage string) {
	*target = fallback
	set.Func(name, fmt.Sprintf("%s (default %d)", usage, fallback), func(text string) (err error) {
		if *target, err = strconv.Atoi(text); err != nil || *target < 0 {
			return errors.New("use a whole number, 0 or more")
		}
		return nil
	})
}
