package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform-provider-threatintel/internal/client/taxii"
	"terraform-provider-threatintel/internal/client/transport"
)

// TAXIIError is a status message, which a server sends in place of an answer.
type TAXIIError struct {
	Status  string
	Message string // the server's own words, shortened and without credentials
	Wait    time.Duration
}

func (e *TAXIIError) Error() string {
	text := "the TAXII service answered with the status " + e.Status
	if e.Wait > 0 {
		text += fmt.Sprintf(" and a wait of %s", e.Wait)
	}
	if e.Message != "" {
		text += ": " + e.Message
	}
	return text
}

// TAXIIServices lists the services that the server advertises. Like TAXIICollections, it costs no records.
// Here and in the other TAXII calls, an empty path means the provider's taxii_path.
func (c *Client) TAXIIServices(ctx context.Context, path string) ([]taxii.Service, error) {
	response, err := c.askTAXIIOnce(ctx, path, taxii.Discovery())
	return response.Services, err
}

// TAXIICollections lists the collections that the account may use.
func (c *Client) TAXIICollections(ctx context.Context, path string) ([]taxii.Collection, error) {
	response, err := c.askTAXIIOnce(ctx, path, taxii.CollectionInformation())
	return response.Collections, err
}

func (c *Client) askTAXIIOnce(ctx context.Context, path string, message taxii.Request) (taxii.Response, error) {
	r, err := c.taxiiRequest(path)
	if err != nil {
		return taxii.Response{}, err
	}
	return once(ctx, c, r.key()+message.XMLName.Local, unscoped, func() (taxii.Response, error) {
		return c.askTAXII(ctx, r.free().limitedTo(maxRecordSize), message)
	})
}

// askTAXII waits out the statuses RETRY and PENDING, up to max_retries times.
func (c *Client) askTAXII(ctx context.Context, r request, message taxii.Request) (taxii.Response, error) {
	for retries := 0; ; retries++ {
		response, err := c.postTAXII(ctx, r, message)
		if err != nil || response.Status == "" {
			if response.ResultID == "" {
				response.ResultID = message.ResultID // Only the first part need name it.
			}
			return response, err
		}
		refusal := &TAXIIError{Status: c.Redact(response.Status), Message: c.Redact(response.Message), Wait: response.EstimatedWait()}
		switch resultID := response.Detail("RESULT_ID"); {
		case retries >= c.config.MaxRetries || refusal.Wait > MaxRetryAfter:
			return taxii.Response{}, refusal
		case response.Status == taxii.StatusPending && message.Collection != "" && resultID != "":
			message = taxii.Fulfillment(message.Collection, resultID, max(message.Part, 1))
		case response.Status != taxii.StatusRetry && response.Status != taxii.StatusPending:
			return taxii.Response{}, refusal
		}
		wait := max(refusal.Wait, transport.Backoff(retries))
		tflog.Info(ctx, "Waiting for the TAXII service", map[string]any{"status": response.Status, "wait": wait.String()})
		if err := transport.Sleep(ctx, wait); err != nil {
			return taxii.Response{}, err
		}
	}
}

// taxiiRequest goes to a path under base_url, and never to an address that the server advertises.
// It changes nothing, so it is retried as any read is.
func (c *Client) taxiiRequest(path string) (request, error) {
	setting := c.config.TAXIIPath
	if path != "" {
		setting = Setting{Value: path}
	}
	r := threatAPI(splitPath(setting.Value)...)
	r.method, r.header, r.Tiered = http.MethodPost, taxii.Header(), true
	return r, c.require(append(c.settings(ThreatAPI), setting)...)
}

// ParseTAXIIPath accepts a path under base_url.
func ParseTAXIIPath(text string) (string, error) {
	if strings.Trim(text, "/ ") == "" || strings.ContainsAny(text, "?#") || strings.Contains(text, "://") || strings.Contains(text, "..") {
		return "", errors.New("give only a path under base_url, such as /ti or /xfti")
	}
	return text, nil
}

func (c *Client) postTAXII(ctx context.Context, r request, message taxii.Request) (response taxii.Response, err error) {
	if r.body, err = message.Encode(); err != nil {
		return response, err
	}
	body, err := c.send(ctx, r)
	if err != nil {
		return response, err
	}
	if response, err = message.Decode(body); err != nil {
		return response, r.unusable("%s", err)
	}
	return response, nil
}
