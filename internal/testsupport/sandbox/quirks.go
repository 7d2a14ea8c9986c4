package sandbox

// KeyVisibility says when, and how spelled, a collection shows the report keys sent to it.
type KeyVisibility int

const (
	// KeysShownAtOnce shows each key as it was sent.
	KeysShownAtOnce KeyVisibility = iota
	// KeysShownLate shows a key after Server.Settle, or after Quirks.LateReads reads have missed it.
	KeysShownLate
	// KeysShownNever takes keys and shows none.
	KeysShownNever
	// KeysShownRespelled shows upper-case bare or 0x hashes, expanded IPv6, URLs with no scheme and lower-case CVEs.
	KeysShownRespelled
)

// KeyPlace says where a collection shows its report keys.
type KeyPlace int

const (
	// KeysInAttachments lists each key as an attachment with report: {type, title} and no file.
	KeysInAttachments KeyPlace = iota
	// KeysInAttachmentsWithFile gives each of those attachments a file and checksums too.
	KeysInAttachmentsWithFile
	// KeysInContents lists keys as {type, title} under contents.reports of the record.
	KeysInContents
)

// AttachmentOrder says how a collection's attachments are listed.
type AttachmentOrder int

const (
	// UploadsFirst lists the uploads and then the keys, each oldest first.
	UploadsFirst AttachmentOrder = iota
	// KeysFirst lists the keys and then the uploads.
	KeysFirst
	// NewestFirst lists the uploads and then the keys, each newest first.
	NewestFirst
	// ByArrival lists uploads and keys together, oldest first.
	ByArrival
	// ByArrivalReversed lists them together, newest first.
	ByArrivalReversed
	// ByName sorts them by title or file name.
	ByName
	// ByID sorts them by id, so that a new one may stand anywhere.
	ByID
)

// AttachmentPaging says which paging arguments the list of attachments ignores.
type AttachmentPaging int

const (
	// PagingHonoured heeds limit and skip.
	PagingHonoured AttachmentPaging = iota
	// LimitIgnored heeds only skip.
	LimitIgnored
	// SkipIgnored heeds only limit.
	SkipIgnored
	// PagingIgnored always gives the whole list.
	PagingIgnored
)

// ChainEnd says how a delta pull answers when there is nothing newer.
type ChainEnd int

const (
	// ChainEndsEmptyAndUnchanged gives no rows and the pullID that was sent.
	ChainEndsEmptyAndUnchanged ChainEnd = iota
	// ChainEndsEmpty gives no rows and a new pullID every time.
	ChainEndsEmpty
	// ChainEndsUnchanged gives the last delta's rows again and the pullID that was sent.
	ChainEndsUnchanged
)

// Quirks hold a switch for each thing that is unknown about the services. The zero value is the friendliest service.
type Quirks struct {
	// Keys says when and how report keys are shown.
	Keys KeyVisibility
	// KeyPlace says where they are shown.
	KeyPlace KeyPlace
	// LateReads is how many reads of a collection's keys miss a late key; with 0 only Settle shows it.
	LateReads int
	// RepeatedKeyRefused answers 409 to a whole batch if the collection holds any key in it.
	RepeatedKeyRefused bool
	// MaxBatch answers 413 to a batch of more keys than this; 0 means no limit.
	MaxBatch int
	// UploadsUnlisted takes uploads and shows no attachment for them.
	UploadsUnlisted bool
	// UploadsBecomeReports also shows the IPv4 addresses, hashes and CVEs in an upload as report keys.
	UploadsBecomeReports bool
	// STIX2Refused answers 400 to a JSON upload.
	STIX2Refused bool
	// MutualLinks makes and removes each link in both directions.
	MutualLinks bool
	// RepeatedLinkRefused answers 409 to a link that exists.
	RepeatedLinkRefused bool
	// EmptyBodies leaves the body out of errors, and of the answers to keys, uploads, links and deletions.
	EmptyBodies bool
	// CreateDeleteGone makes the routes that create and delete a collection unknown.
	CreateDeleteGone bool
	// StatusEchoesUpload repeats the keys of an upload in the status of its answer.
	StatusEchoesUpload bool
	// AttachmentOrder says where new attachments appear in the list.
	AttachmentOrder AttachmentOrder
	// AttachmentPaging says how that list is paged.
	AttachmentPaging AttachmentPaging
	// NullForEmpty gives null in place of an empty page of attachments.
	NullForEmpty bool
	// PublicListLatest makes the plain list of public collections hold only the newest one.
	PublicListLatest bool
	// PublicListUnpaged makes the route that pages through public collections unknown.
	PublicListUnpaged bool

	// MaxPage caps each page of limit and skip at this many rows, without a word; 0 means no cap.
	MaxPage int
	// JSONForUnknownRoutes answers an unknown path as the API answers "no data", in place of a web page.
	JSONForUnknownRoutes bool

	// ChainEnd says how a delta chain ends.
	ChainEnd ChainEnd
	// ReportsInRows wraps premium reports in {rows} in place of a bare array.
	ReportsInRows bool
	// OlderReportPaths serves reports only at their paths of 2020, such as /threat_groups/{id}.
	OlderReportPaths bool
	// URLHistoryAsCategories answers with one top-level cats of name to object, in place of a history array.
	URLHistoryAsCategories bool
	// SparseEvents leaves out success and an empty events list, and makes total_events count the page alone.
	SparseEvents bool
	// EventTotalIgnoresFilter makes total_events count the events of the window that the filter leaves out too.
	EventTotalIgnoresFilter bool
	// EventPageSize caps a page of events below the size that was asked for; 0 means no cap.
	EventPageSize int
	// EventPaging says how the pages of events after the first go wrong.
	EventPaging EventPaging

	// TAXII2 says which kind of TAXII 2 server answers.
	TAXII2 TAXII2Style
	// TAXII2Login says which login it takes.
	TAXII2Login TAXII2Login
	// TAXII2NextExpires answers 400 to every next, as a server does that has forgotten it.
	TAXII2NextExpires bool
	// TAXII2PageSize is its largest page; 0 means 100.
	TAXII2PageSize int
	// Sharing says how the collections under SharingRoot take writes.
	Sharing SharingQuirks

	// TAXIIPath is the TAXII endpoint under the base URL; empty means /ti.
	TAXIIPath string
	// TAXIIPartSize splits a poll result into parts of this many content blocks; 0 means one part.
	TAXIIPartSize int
	// TAXIIEscaped sends content as escaped text in place of inline XML.
	TAXIIEscaped bool
	// TAXIIRetries answers this many polls with the status RETRY before each one that is served.
	TAXIIRetries int
	// TAXIIPending answers each poll with the status PENDING and a result id to fetch by Poll_Fulfillment.
	// It fails a poll that does not set allow_asynch.
	TAXIIPending bool
}
