// Command livecheck reports which of the provider's assumptions hold for the account in the THREATINTEL_* variables.
// It only reads, unless a scratch collection is named. docs/guides/assumptions.md explains each check.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"time"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/provider"
)

const (
	exitAllHeld    = 0
	exitSomeDidNot = 1
	exitIncomplete = 2
)

const (
	scratchVariable = "THREATINTEL_SCRATCH_COLLECTION"
	linkedVariable  = "THREATINTEL_SCRATCH_LINKED_COLLECTION"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	code := run(ctx, os.Args[1:], os.Stdout)
	stop()
	os.Exit(code)
}

func run(ctx context.Context, args []string, out io.Writer) int {
	a, err := openAccount(args, out)
	if errors.Is(err, flag.ErrHelp) {
		return 0
	}
	if err == nil {
		err = a.signIn(ctx)
	}
	if err != nil {
		fmt.Fprintln(out, "Nothing was checked:", describe(err))
		return exitIncomplete
	}
	return a.report(ctx, out)
}

// account is the service under test, with what the user allows and what earlier checks have done to it.
type account struct {
	*client.Client
	options

	keys   *sentKeys
	upload *indicator.Key // the one indicator in the STIX 1 file, once that is uploaded
	linked bool

	published *publication
}

type options struct {
	scratch, linkedScratch            string
	taxii2Scratch                     string
	ip, host, hash, cve               string
	deltas                            string
	bulletin, signature, exportType   string
	extension, taxii2Root, taxii2Feed string
	fullBatch, create                 bool
	wait                              time.Duration
}

func openAccount(args []string, out io.Writer) (*account, error) {
	config, err := provider.ConfigFromEnvironment()
	if err != nil {
		return nil, err
	}
	o := options{scratch: os.Getenv(scratchVariable), linkedScratch: os.Getenv(linkedVariable), taxii2Scratch: os.Getenv(taxii2ScratchVariable)}
	set := flag.NewFlagSet("livecheck", flag.ContinueOnError)
	set.SetOutput(out)
	set.IntVar(&config.MaxRecords, "max-records", 500, "stop reading after this many records; 0 for no limit")
	set.StringVar(&config.TAXIIPath.Value, "taxii-path", config.TAXIIPath.Value, "`path` of the TAXII endpoint")
	set.StringVar(&o.ip, "ip", "192.0.2.1", "an `address` that has a report")
	set.StringVar(&o.host, "host", "www.example.com", "a `name` that has URL, DNS and WHOIS records")
	set.StringVar(&o.hash, "hash", "44d88612fea8a8f36de82e1278abb02f", "the `hash` of known malware, by default the EICAR test file")
	set.StringVar(&o.cve, "cve", "CVE-2021-44228", "the `id` of a known vulnerability")
	set.StringVar(&o.bulletin, "bulletin", "", "look up this Microsoft `bulletin`, such as MS15-065")
	set.StringVar(&o.signature, "signature", "", "look up the signature with this `name` or number")
	set.StringVar(&o.extension, "extension", "", "look up the extension with this `id`")
	set.StringVar(&o.exportType, "export-type", "ip", "the `type` under which to export -ip as STIX")
	set.StringVar(&o.taxii2Root, "taxii2-root", "/taxii2", "`path` of the TAXII 2 API root")
	set.StringVar(&o.taxii2Feed, "taxii2-collection", "", "read from this TAXII 2 `collection`, which may come whole")
	set.StringVar(&o.deltas, "deltas", "", "pull this `category`'s whole base, which lifts -max-records")
	set.BoolVar(&o.fullBatch, "full-batch", false, "write 500 more keys to the scratch collection")
	set.BoolVar(&o.create, "create", false, "with a scratch collection named, also create a collection and delete it")
	set.DurationVar(&o.wait, "wait", 30*time.Second, "how long a write may take to show")
	if err := set.Parse(args); err != nil {
		return nil, err
	}
	if set.NArg() > 0 || config.MaxRecords < 0 {
		return nil, errors.New("give only flags, and no negative -max-records; -help lists them")
	}
	if o.deltas != "" {
		config.MaxRecords = 0
	}
	config.UserAgent = "terraform-provider-threatintel/livecheck"
	config.MaxRetries = 2
	return &account{Client: client.New(config), options: o}, o.validate()
}

func (o options) validate() error {
	_, ip := indicator.ParseIP(o.ip)
	_, hash := indicator.ParseHash(o.hash)
	_, cve := indicator.ParseKey(indicator.Vulnerability, o.cve)
	_, root := client.ParseTAXII2Root(o.taxii2Root)
	var category, link error
	if o.deltas != "" {
		_, category = client.ParseCategory(o.deltas)
	}
	if o.linkedScratch != "" && (o.scratch == "" || o.scratch == o.linkedScratch) {
		link = fmt.Errorf("%s needs another collection in %s", linkedVariable, scratchVariable)
	}
	return errors.Join(ip, hash, cve, root, category, link)
}

// signIn stops early at wrong credentials, which an account should not be sent dozens of times,
// and at a scratch collection that the world would see.
func (a *account) signIn(ctx context.Context) error {
	if a.Ready(client.ThreatAPI) != nil && (a.Ready(client.EventsAPI) == nil || a.Ready(client.TAXII2) == nil) && a.scratch == "" {
		return nil // The identity service or a TAXII 2 server alone.
	}
	if _, err := a.readIPReport(ctx); err != nil && !client.IsNotFound(err) && !isUnusable(err) {
		return err
	}
	for _, id := range []string{a.scratch, a.linkedScratch} {
		if id == "" {
			continue
		}
		collection, err := a.Collection(ctx, id)
		if err != nil {
			return err
		}
		if collection.IsPublic() || collection.Writable.Valid && !collection.Writable.Value {
			return fmt.Errorf("the scratch collection %s must be writable and not public", id)
		}
	}
	return nil
}
