package client

import (
	"cmp"
	"context"
	"encoding/xml"
	"strings"

	"terraform-provider-threatintel/internal/client/wire"
)

const (
	maxRSSSize  = 16 << 20
	maxRSSParts = 250_000 // elements and attributes
)

// RSSKinds are the feeds of published reports.
var RSSKinds = []string{"all", "tar", "mal", "osint"}

// RSSFeed is a feed of published reports.
type RSSFeed struct {
	Title       wire.Text `tfsdk:"title" doc:"Name that the feed gives itself."`
	Link        wire.Text `tfsdk:"link" doc:"Address of the site that the feed belongs to."`
	Description wire.Text `tfsdk:"description" doc:"What the feed says that it covers."`
	Items       []RSSItem `tfsdk:"items" doc:"The announcements, in the feed's order."`

	UnreadDates []string // those of the items that have a date and no Published
}

// RSSItem announces one report.
type RSSItem struct {
	Title       wire.Text `tfsdk:"title" doc:"Headline of the report."`
	Link        wire.Text `tfsdk:"link" doc:"Address of the report. The provider never opens it."`
	GUID        wire.Text `tfsdk:"guid" doc:"Identifier that stays the same from one read to the next."`
	Description wire.Text `tfsdk:"description" doc:"Summary of the report, which may hold HTML."`
	Author      wire.Text `tfsdk:"author" doc:"Who wrote the report."`
	Categories  []string  `tfsdk:"categories" doc:"Topics that the feed files the report under."`
	Published   wire.Time `tfsdk:"published" doc:"When the report came out."`
}

const dublinCore = "http://purl.org/dc/elements/1.1/"

// rssFields keeps namespaces apart, which struct tags do not: atom:link is not the link.
type rssFields []struct {
	XMLName xml.Name
	Text    string `xml:",chardata"`
}

func (f rssFields) all(space, name string) []string {
	var values []string
	for _, field := range f {
		if field.XMLName == (xml.Name{Space: space, Local: name}) {
			values = append(values, strings.TrimSpace(field.Text))
		}
	}
	return values
}

func (f rssFields) first(space, name string) wire.Text {
	if values := f.all(space, name); len(values) > 0 {
		return wire.Text{Optional: wire.Some(values[0])}
	}
	return wire.Text{}
}

type rssDocument struct {
	XMLName xml.Name `xml:"rss"`
	Channel *struct {
		Fields rssFields `xml:",any"`
		Items  []struct {
			Fields rssFields `xml:",any"`
		} `xml:"item"`
	} `xml:"channel"`
}

// RSS reads a feed. It sends no credentials and costs no records.
func (c *Client) RSS(ctx context.Context, kind string) (RSSFeed, error) {
	r := request{service: RSS, path: []string{"rss", kind}, maxSize: maxRSSSize}
	r = r.accepting("application/rss+xml, application/xml;q=0.9, */*;q=0.1")
	return once(ctx, c, r.key(), unscoped, func() (RSSFeed, error) {
		body, err := c.send(ctx, r)
		if err != nil {
			return RSSFeed{}, err
		}
		var document rssDocument
		decoder, err := wire.NewXMLDecoder(body, maxRSSParts)
		if err != nil {
			return RSSFeed{}, r.unusable("the answer is too large: %s", err)
		}
		decoder.Entity = xml.HTMLEntity
		if err := decoder.Decode(&document); err != nil {
			return RSSFeed{}, r.unusable("the answer is not an RSS feed (%s)", c.Redact(err.Error()))
		}
		if document.Channel == nil {
			return RSSFeed{}, r.unusable("the RSS feed has no channel")
		}
		return document.feed(), nil
	})
}

func (d rssDocument) feed() RSSFeed {
	own, channel := d.XMLName.Space, d.Channel.Fields
	feed := RSSFeed{Title: channel.first(own, "title"), Link: channel.first(own, "link"), Description: channel.first(own, "description")}
	for _, entry := range d.Channel.Items {
		fields := entry.Fields
		item := RSSItem{
			Title: fields.first(own, "title"), Link: fields.first(own, "link"), GUID: fields.first(own, "guid"),
			Description: fields.first(own, "description"), Categories: fields.all(own, "category"),
			Author: cmp.Or(fields.first(own, "author"), fields.first(dublinCore, "creator")),
		}
		if date := cmp.Or(fields.first(own, "pubDate").Value, fields.first(dublinCore, "date").Value); date != "" {
			if item.Published.Value, item.Published.Valid = parseRSSDate(date); !item.Published.Valid {
				feed.UnreadDates = append(feed.UnreadDates, date)
			}
		}
		feed.Items = append(feed.Items, item)
	}
	return feed
}
