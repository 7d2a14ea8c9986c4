package datasources

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/client/wire"
	"terraform-provider-threatintel/internal/indicator"
)

const bulkLimits = " The lookups run side by side, within the provider's `max_concurrency` and `requests_per_minute`. " +
	"Two spellings of one value cost one record. If they cannot all fit in `max_records`, none is read."

// namedKey is a value to look up, with the name of its entry in the results.
type namedKey[Key any] struct {
	name string
	key  Key
}

// asGiven names each value as the user spelled it.
func asGiven[Key any](parse func(string) (Key, error)) func(string) (namedKey[Key], error) {
	return func(text string) (namedKey[Key], error) {
		key, err := parse(text)
		return namedKey[Key]{name: text, key: key}, err
	}
}

// lookUpEach gives an entry for every value, also for those with no data.
func lookUpEach[Key comparable, Record, Entry any](
	ctx context.Context, values []namedKey[Key], lookUp func(context.Context, []Key) (map[Key]Record, error), entryOf func(Record) Entry,
) (map[string]lookup[Entry], error) {
	keys := make([]Key, len(values))
	for i, value := range values {
		keys[i] = value.key
	}
	records, err := lookUp(ctx, keys)
	if err != nil {
		return nil, err
	}
	entries := make(map[string]lookup[Entry], len(values))
	for _, value := range values {
		record, hasData := records[value.key]
		entries[value.name] = foundIf(hasData, entryOf(record))
	}
	return entries, nil
}

func highestScore[Entry any](entries map[string]lookup[Entry], scoreOf func(Entry) wire.Number) (highest wire.Number) {
	for _, entry := range entries {
		if score := scoreOf(entry.Record); score.Valid && (!highest.Valid || score.Value > highest.Value) {
			highest = score
		}
	}
	return highest
}

// maxBlockBits limits a block in ips to 256 addresses, since each costs a record.
const maxBlockBits = 8

// parseIPOrBlock names a single address as it was given, and those of a wider block in their standard form.
func parseIPOrBlock(text string) ([]namedKey[netip.Addr], error) {
	single, err := asGiven(indicator.ParseIP)(text)
	if err == nil || !strings.Contains(text, "/") {
		return []namedKey[netip.Addr]{single}, err
	}
	block, err := indicator.ParseBlock(text)
	if err != nil {
		return nil, err
	}
	if widest := block.Addr().BitLen() - maxBlockBits; block.Bits() < widest {
		return nil, fmt.Errorf("%s holds more than %d addresses, and each costs a record; give blocks of /%d or narrower",
			indicator.Quote(text), 1<<maxBlockBits, widest)
	}
	var addresses []namedKey[netip.Addr]
	for addr := block.Addr(); block.Contains(addr); addr = addr.Next() {
		addresses = append(addresses, namedKey[netip.Addr]{name: addr.String(), key: addr})
	}
	return addresses, nil
}

func ipReports() datasource.DataSource {
	type summary struct {
		Score       wire.Number            `tfsdk:"score" doc:"Risk from 1 (lowest) to 10, which may be fractional."`
		Categories  map[string]wire.Number `tfsdk:"categories" doc:"Confidence in percent, by category name."`
		CountryCode wire.Text              `tfsdk:"country_code" doc:"Two-letter code of the country where the address is located."`
	}
	type result struct {
		Reports  map[string]lookup[summary] `tfsdk:"reports" doc:"A summary for each address, under its spelling in ips."`
		MaxScore wire.Number                `tfsdk:"max_score" doc:"Highest score among the addresses, or null if none has one."`
	}
	ips := texts("ips", "Addresses in any notation that the service takes, and CIDR blocks of up to 256 addresses. "+
		"A block gives an entry for each address in it, under its standard form. A /32 or /128 stays as given.", parseIPOrBlock).required()

	return declare(source[result]{
		name:        "ip_reports",
		description: "Reads the reputation of many IP addresses at once." + bulkLimits,
		arguments:   []declared{ips},
		fetch: func(ctx context.Context, r *read) (result, error) {
			reports, err := lookUpEach(ctx, slices.Concat(ips.of(r)...), r.client.IPReports, func(report client.IPReport) summary {
				return summary{Score: report.Score, Categories: report.Categories, CountryCode: report.Geo.CountryCode}
			})
			return result{reports, highestScore(reports, func(s summary) wire.Number { return s.Score })}, err
		},
	})
}

func urlReports() datasource.DataSource {
	type summary struct {
		Score      wire.Number   `tfsdk:"score" doc:"Risk from 1 (lowest) to 10. Null for a known URL that has no score."`
		Categories wire.TrueKeys `tfsdk:"categories" doc:"Categories that the URL is in, sorted."`
		RatedURL   wire.Text     `tfsdk:"rated_url" doc:"URL that the verdict is for. It may be only the domain of the one asked about."`
	}
	type result struct {
		Reports  map[string]lookup[summary] `tfsdk:"reports" doc:"A summary for each URL, under its spelling in urls."`
		MaxScore wire.Number                `tfsdk:"max_score" doc:"Highest score among the URLs, or null if none has one."`
	}
	urls := texts("urls", "URLs and domains. A defanged one is restored, and a path keeps its letter case.",
		asGiven(parseLocation)).required()

	return declare(source[result]{
		name: "url_reports",
		description: "Reads the reputation of many URLs and domains at once. The provider never contacts them." +
			bulkLimits + outsideSpecification,
		arguments: []declared{urls},
		fetch: func(ctx context.Context, r *read) (result, error) {
			reports, err := lookUpEach(ctx, urls.of(r), r.client.URLReports, func(report client.URLReport) summary {
				return summary{Score: report.Result.Score, Categories: report.Result.Categories, RatedURL: report.Result.URL}
			})
			return result{reports, highestScore(reports, func(s summary) wire.Number { return s.Score })}, err
		},
	})
}

func malwareReports() datasource.DataSource {
	type summary struct {
		Risk              wire.Text   `tfsdk:"risk" doc:"The service's verdict, such as high or medium. Null for a known sample with none."`
		Type              wire.Text   `tfsdk:"type" doc:"Hash algorithm of the report: md5, sha1 or sha256."`
		Families          []string    `tfsdk:"families" doc:"Family names from every origin, sorted."`
		DetectionCoverage wire.Number `tfsdk:"detection_coverage" doc:"Percentage of third-party scanners that detect the sample."`
	}
	type result struct {
		Reports map[string]lookup[summary] `tfsdk:"reports" doc:"A summary for each sample, under its spelling in hashes."`
	}
	hashes := texts("hashes", "MD5, SHA-1 and SHA-256 hashes, in any letter case.", asGiven(indicator.ParseHash)).required()

	return declare(source[result]{
		name:        "malware_reports",
		description: "Reads what the service knows about many files at once, by their hashes." + bulkLimits,
		arguments:   []declared{hashes},
		fetch: func(ctx context.Context, r *read) (result, error) {
			reports, err := lookUpEach(ctx, hashes.of(r), r.client.MalwareReports, func(report client.Malware) summary {
				return summary{
					Risk: report.Risk, Type: report.Type, Families: report.Families(),
					DetectionCoverage: report.Origins.External.DetectionCoverage,
				}
			})
			return result{reports}, err
		},
	})
}

func appProfiles() datasource.DataSource {
	type result struct {
		Profiles map[string]lookup[client.AppProfile] `tfsdk:"profiles" doc:"The profile of each application, under its spelling in names."`
		MaxScore wire.Number                          `tfsdk:"max_score" doc:"Highest score among them, or null if none has one."`
	}
	names := texts("names", "Canonical names of the applications, as `threatintel_apps` lists them.",
		asGiven(client.ParseSegment)).required()

	return declare(source[result]{
		name:        "app_profiles",
		description: "Reads the risk profiles of many internet applications at once." + bulkLimits,
		arguments:   []declared{names},
		fetch: func(ctx context.Context, r *read) (result, error) {
			profiles, err := lookUpEach(ctx, names.of(r), r.client.AppProfiles, func(p client.AppProfile) client.AppProfile { return p })
			return result{profiles, highestScore(profiles, func(p client.AppProfile) wire.Number { return p.Score })}, err
		},
	})
}
