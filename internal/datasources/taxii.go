package datasources

import (
	"context"
	"errors"
	"net/http"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/client/taxii"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
)

const taxiiPathNote = " Every message goes to `base_url` and `path`, never to an address that the server advertises."

var taxiiPath = text("path", "Path of the TAXII 1.1 service under `base_url`, such as `/taxii`. By default the provider's `taxii_path`.",
	client.ParseTAXIIPath)

func taxiiServices() datasource.DataSource {
	type result struct {
		Services []taxii.Service `tfsdk:"services" doc:"The services that the server advertises."`
	}
	return declare(source[result]{
		name:        "taxii_services",
		description: "Lists the services of the TAXII 1.1 endpoint." + taxiiPathNote,
		arguments:   []declared{taxiiPath},
		fetch: func(ctx context.Context, r *read) (result, error) {
			services, err := r.client.TAXIIServices(ctx, taxiiPath.of(r))
			return result{services}, explainTAXII(err)
		},
	})
}

func taxiiCollections() datasource.DataSource {
	type result struct {
		Collections []taxii.Collection `tfsdk:"collections" doc:"The collections that the server shows to this account."`
	}
	return declare(source[result]{
		name:        "taxii_collections",
		description: "Lists the TAXII 1.1 collections that `threatintel_taxii_poll` can read." + taxiiPathNote,
		arguments:   []declared{taxiiPath},
		fetch: func(ctx context.Context, r *read) (result, error) {
			collections, err := r.client.TAXIICollections(ctx, taxiiPath.of(r))
			return result{collections}, explainTAXII(err)
		},
	})
}

// explainTAXII gives advice for the failures that only TAXII has.
func explainTAXII(err error) error {
	explained := func(summary, advice string) error {
		return &problem{summary: summary, detail: diagnose.Sentence(err.Error()) + "\n\n" + advice}
	}
	answer, ok := errors.AsType[*client.StatusError](err)
	if ok && (answer.Status == http.StatusNotFound || answer.Status == http.StatusMethodNotAllowed) {
		return explained("Wrong URL", "No TAXII service answers at this address. "+
			"Check base_url (THREATINTEL_BASE_URL), and path or taxii_path, which for some deployments is /xfti.")
	}
	refusal, ok := errors.AsType[*client.TAXIIError](err)
	switch {
	case !ok:
		return err
	case refusal.Status == taxii.StatusRetry || refusal.Status == taxii.StatusPending:
		return explained("TAXII service not ready",
			"The provider waits up to max_retries times, for at most "+client.MaxRetryAfter.String()+" each. "+
				"Run again later, raise max_retries, or ask for a shorter window.")
	case refusal.Status == "UNAUTHORIZED" || refusal.Status == "DENIED":
		return explained("Access denied", "Check api_key and api_password, and that the subscription is of the Standard tier or higher.")
	}
	return explained("TAXII request failed", "Check the arguments against the service's message, or run again later.")
}
