package taxii

import (
	"strconv"
	"strings"
	"time"
)

// Value is a value that a message may leave out.
type Value[T string | bool | int64 | time.Time] struct {
	value T
	given bool
}

// Get returns the value and whether the message has it.
func (v Value[T]) Get() (T, bool) { return v.value, v.given }

// UnmarshalText implements encoding.TextUnmarshaler. Blank text counts as left out.
func (v *Value[T]) UnmarshalText(data []byte) (err error) {
	text := strings.TrimSpace(string(data))
	if v.given = text != ""; !v.given {
		return nil
	}
	switch target := any(&v.value).(type) {
	case *string:
		*target = text
	case *bool:
		*target, err = strconv.ParseBool(text)
	case *int64:
		*target, err = strconv.ParseInt(text, 10, 64)
	case *time.Time:
		*target, err = time.Parse(time.RFC3339, text)
	}
	return err
}

// The kinds of Value that recur.
type (
	// Text is a string without the white space around it.
	Text = Value[string]
	// Timestamp is an instant.
	Timestamp = Value[time.Time]
)

// Endpoint is where a server says that a service is.
type Endpoint struct {
	Address         Text   `xml:"Address" tfsdk:"address" doc:"Address that the server advertises. The provider never follows it."`
	ProtocolBinding Text   `xml:"Protocol_Binding" tfsdk:"protocol_binding" doc:"URN of the transport, such as HTTPS."`
	MessageBindings []Text `xml:"Message_Binding" tfsdk:"message_bindings" doc:"URNs of the message formats that it takes."`
}

// ContentBinding names a format of content.
type ContentBinding struct {
	ID Text `xml:"binding_id,attr"`
}

// Get returns the format's identifier, which stands for the binding in a result.
func (b ContentBinding) Get() (string, bool) { return b.ID.Get() }

// Service is one that discovery lists.
type Service struct {
	Endpoint `tfsdk:",inline"`

	Type Text `xml:"service_type,attr" tfsdk:"type" doc:"What it does: DISCOVERY, COLLECTION_MANAGEMENT, POLL or INBOX."`

	Version Text `xml:"service_version,attr" tfsdk:"version" doc:"URN of the TAXII version that it speaks."`

	Available Value[bool] `xml:"available,attr" tfsdk:"available" doc:"Whether this account may use it. Null if the server does not say."`

	ContentBindings []ContentBinding `xml:"Content_Binding" tfsdk:"content_bindings" doc:"Formats that an inbox takes. Empty means any."`

	Message Text `xml:"Message" tfsdk:"message" doc:"The server's remark on the service."`
}

// Collection is a feed or a set that a server offers.
type Collection struct {
	Name Text `xml:"collection_name,attr" tfsdk:"name" doc:"Name by which the collection is polled."`

	Type collectionType `xml:"collection_type,attr" tfsdk:"type" doc:"DATA_FEED, ordered by time, or DATA_SET, which ignores times."`

	Description Text `xml:"Description" tfsdk:"description" doc:"What the collection holds."`

	Available Value[bool] `xml:"available,attr" tfsdk:"available" doc:"Whether this account may poll it. Null if the server does not say."`

	Volume Value[int64] `xml:"Collection_Volume" tfsdk:"volume" doc:"Number of records that it gains on a typical day."`

	ContentBindings []ContentBinding `xml:"Content_Binding" tfsdk:"content_bindings" doc:"Formats of its content. Empty means any."`

	PollingServices []Endpoint `xml:"Polling_Service" tfsdk:"polling_services" doc:"Where the server says that it can be polled."`

	SubscriptionServices []Endpoint `xml:"Subscription_Service" tfsdk:"subscription_services" doc:"Where it can be subscribed to."`

	InboxServices []Endpoint `xml:"Receiving_Inbox_Service" tfsdk:"inbox_services" doc:"Where content for it can be sent."`
}

// collectionType has the schema's default.
type collectionType struct{ Text }

func (t collectionType) Get() (string, bool) {
	if !t.given {
		return "DATA_FEED", true
	}
	return t.value, true
}
