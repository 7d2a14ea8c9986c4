package datasources

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/client/wire"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/intake/format/stix"
	"terraform-provider-threatintel/internal/stixexport"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
)

const taxii2Note = " It speaks TAXII 2.1 and 2.0, so with the provider's `taxii2_url` it reads any standard server. " +
	"See [Follow a TAXII 2 feed](../guides/taxii2-feeds.md)."

var (
	taxii2Root = text("root", "Path of the API root under `taxii2_url`, or else `base_url`. Default `/taxii2`. "+
		"Give `/` where that address is the root.",
		client.ParseTAXII2Root).or(client.TAXII2Root{"taxii2"})
	taxii2Collection = text("collection_id", "Id of the collection, as `threatintel_taxii2_collections` lists it.",
		client.ParseSegment).required()
	taxii2AddedAfter = text("added_after", "Keeps only objects that reached the server after this time, "+
		"such as an earlier read's `cursor`. RFC 3339, or a plain date.", parseArrival)
	taxii2Types = texts("types", "Keeps only objects of these STIX types, such as `indicator`. Empty means all. "+
		"The markings of those objects are read either way.", parseObjectType)
	taxii2Limit = limitOf("objects", 10000)
)

func taxii2Collections() datasource.DataSource {
	type result struct {
		Collections []client.TAXII2Collection `tfsdk:"collections" doc:"The collections, in the server's order."`
	}
	return declare(source[result]{
		name:        "taxii2_collections",
		description: "Lists the collections of a TAXII 2 API root." + taxii2Note,
		arguments:   []declared{taxii2Root},
		fetch: func(ctx context.Context, r *read) (result, error) {
			collections, err := r.client.TAXII2Collections(ctx, taxii2Root.of(r))
			return result{collections}, explainTAXII2(err, taxii2Root.name,
				"Check taxii2_url (or base_url) and root, which names an API root, not discovery.")
		},
	})
}

type taxii2Result struct {
	Values    extracted             `tfsdk:",inline"`
	Count     int                   `tfsdk:"object_count" doc:"Number of objects read, indicators or not."`
	Cursor    client.Arrival        `tfsdk:"cursor" doc:"The next added_after. It skips nothing, but may repeat some. Null if unknown."`
	Truncated bool                  `tfsdk:"truncated" doc:"Whether more objects exist beyond limit."`
	Content   wire.Optional[string] `tfsdk:"content" doc:"The objects as one STIX bundle, one a line. Null unless include_content is true."`
}

func taxii2Objects() datasource.DataSource {
	return declare(source[taxii2Result]{
		name: "taxii2_objects",
		description: "Reads the objects of a TAXII 2 collection, and the indicators in them. Revoked, expired and known-good values " +
			"are held back. Each object costs a record." + taxii2Note + markingsNote,
		arguments: withPolicy(taxii2Root, taxii2Collection, taxii2AddedAfter, taxii2Types, taxii2Limit, includeContentArgument),
		fetch: func(ctx context.Context, r *read) (taxii2Result, error) {
			policy, err := r.feedPolicy()
			if err != nil {
				return taxii2Result{}, err
			}
			query := client.TAXII2Query{
				Root: taxii2Root.of(r), Collection: taxii2Collection.of(r), AddedAfter: taxii2AddedAfter.of(r),
				Types: taxii2Types.of(r), Limit: taxii2Limit.of(r),
			}
			objects, err := objectsWithMarkings(ctx, r.client, query)
			if err != nil {
				return taxii2Result{}, explainTAXII2(err, taxii2Collection.name,
					"Check it and root. threatintel_taxii2_collections lists the ids.")
			}
			taxii2Limit.warnIfCut(r, "TAXII objects", objects.Truncated)
			if objects.Truncated && objects.Cursor == query.AddedAfter {
				r.warn("The cursor of "+query.Collection+" has not moved", "The server's answers do not show how far this read got, "+
					"so a read from cursor would give the same objects. Raise limit until truncated is false.")
			}
			return readObjects(r, policy, objects)
		},
	})
}

// objectsWithMarkings adds the definitions that the objects refer to. A feed sends a marking of its own only once,
// so a read of a part of the feed lacks it.
func objectsWithMarkings(ctx context.Context, c *client.Client, query client.TAXII2Query) (client.TAXII2Objects, error) {
	objects, err := c.TAXII2Objects(ctx, query)
	if isWhole := !query.AddedAfter.Valid && len(query.Types) == 0 && !objects.Truncated; err != nil || isWhole {
		return objects, err
	}
	definitions, err := c.TAXII2Markings(ctx, query.Root, query.Collection, stix.UndefinedMarkings(objects.Objects))
	objects.Objects = slices.Concat(objects.Objects, definitions) // Equal reads share the first slice.
	return objects, err
}

// readObjects reads all pages as one bundle, since an object's later version, revocation or marking may be on another page.
func readObjects(r *read, policy intake.Policy, objects client.TAXII2Objects) (taxii2Result, error) {
	result := taxii2Result{Count: objects.Count, Cursor: objects.Cursor, Truncated: objects.Truncated}
	bundle, err := stixexport.Join(objects.Objects, objects.SpecVersion)
	if err != nil {
		return result, err
	}
	origin := "TAXII collection " + taxii2Collection.of(r)
	file, err := policy.Read(intake.Source{Name: origin, Data: []byte(bundle), IsText: true, STIXOnly: true})
	if err != nil {
		return result, fmt.Errorf("the objects, taken as one bundle, cannot be read: %w", err)
	}
	if includeContentArgument.of(r) {
		if err := r.refuseMarked("objects of "+origin, file.TLP); err != nil {
			return result, err
		}
		result.Content = wire.Some(bundle)
	}
	result.Values, err = r.extractFeed(policy, origin, file)
	return result, err
}

// explainTAXII2 makes any 404 an error. TAXII says "nothing" with an empty list, so a 404 means a wrong address.
func explainTAXII2(err error, argument, advice string) error {
	refusal, refused := errors.AsType[*client.StatusError](err)
	switch {
	case refused && refusal.Status == http.StatusNotFound:
		return &problem{argument, "Not found on the TAXII 2 server", diagnose.Sentence(refusal.Error()) + "\n\n" + advice}
	case refused && refusal.Status == http.StatusNotAcceptable:
		return taxii2Root.refuse("Not a TAXII 2 server", "The server took no media type of TAXII 2.1 or 2.0: %s.", refusal)
	}
	return err
}

func parseArrival(text string) (client.Arrival, error) {
	if arrival := client.ParseArrival(text); arrival.Valid {
		return arrival, nil
	}
	instant, err := intake.ParseTime(text)
	return client.ArrivalAt(instant), err
}

var objectType = regexp.MustCompile(`^[a-z][a-z0-9_-]*$`)

func parseObjectType(text string) (string, error) {
	name := strings.ToLower(strings.TrimSpace(text))
	if !objectType.MatchString(name) {
		return "", fmt.Errorf("%q is not a STIX type; give one type in each string, such as indicator or ipv4-addr", text)
	}
	return name, nil
}
