// Package client holds the endpoints and records of the threat intelligence API, the identity service, the RSS host and TAXII 2 servers.
//
// A record is declared once: its json tags name the service's fields, and its tfsdk and doc tags
// name and describe them for users. Records are shared between equal reads, so treat them as read-only.
package client

import (
	"crypto/x509"
	"net/http"
	"sync"
	"time"

	"terraform-provider-threatintel/internal/base/memo"
	"terraform-provider-threatintel/internal/client/transport"
)

// Config is the provider block, resolved.
type Config struct {
	BaseURL, APIKey, APIPassword         Setting
	IDPURL, IDPClientID, IDPClientSecret Setting
	RSSURL, TAXIIPath                    Setting
	TAXII2                               TAXII2Server

	// Unknown lists the settings that every request depends on and that are not known until apply.
	Unknown []Setting

	RootCAs           *x509.CertPool // nil means the system's
	RequestsPerMinute int
	MaxConcurrency    int
	RequestTimeout    time.Duration
	MaxRetries        int
	MaxRecords        int  // 0 means no limit
	AllowShortLists   bool // take a list that ends before the service's own count of it
	UserAgent         string
}

// Client serves one run of the provider, and is safe for concurrent use.
type Client struct {
	config    Config
	network   http.RoundTripper
	secrets   *transport.Secrets
	budget    *transport.Budget
	unlimited *transport.Budget // for the reads that max_records does not stop
	memo      *memo.Memo

	mu         sync.Mutex
	transports map[serviceKey]transport.Send

	// Now is the end of every open time window in a run, so that equal reads stay equal.
	Now func() time.Time
}

// New makes no request: a missing setting is reported by the first call that needs it.
func New(config Config) *Client {
	c := &Client{
		config:     config,
		network:    transport.NewNetwork(config.RootCAs, nil, config.MaxConcurrency),
		secrets:    &transport.Secrets{},
		budget:     transport.NewBudget(config.MaxRecords),
		unlimited:  transport.NewBudget(0),
		memo:       memo.New(IsNotFound),
		transports: map[serviceKey]transport.Send{},
		Now:        sync.OnceValue(func() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }),
	}
	c.secrets.Add(config.APIKey.Value, config.APIPassword.Value, config.IDPClientSecret.Value)
	return c
}

// transportFor returns the chain of a request's service. Each has its own, so that one's trouble never holds back another.
func (c *Client) transportFor(r request) transport.Send {
	service := serviceKey{service: r.service}
	if r.service == TokenEndpoint {
		service.service = EventsAPI // They are one host.
	} else if r.address != nil {
		service.host = r.address.Host
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.transports[service] == nil {
		c.transports[service] = c.newTransport(service.service)
	}
	return c.transports[service]
}

type serviceKey struct {
	service Service
	host    string // for Public
}

func (c *Client) newTransport(service Service) transport.Send {
	o := transport.Options{
		Network: c.network, Secrets: c.secrets, UserAgent: c.config.UserAgent, Timeout: c.config.RequestTimeout,
		RequestsPerMinute: c.config.RequestsPerMinute, MaxConcurrency: c.config.MaxConcurrency, MaxRetries: c.config.MaxRetries,
	}
	switch service {
	case ThreatAPI:
		o.Credentials = transport.Basic(c.config.APIKey.Value, c.config.APIPassword.Value, c.secrets)
		o.Probe = c.probeAPI
	case EventsAPI:
		o.Credentials = transport.Bearer(c.requestToken, c.secrets)
	case TAXII2:
		o.Credentials = c.config.TAXII2.credentials(c.secrets)
		if certificate := c.config.TAXII2.Certificate; certificate != nil {
			o.Network = transport.NewNetwork(c.config.RootCAs, certificate, c.config.MaxConcurrency)
		}
	}
	return transport.New(o)
}

// Redact makes text from a server fit to show: one short line, with no credential.
func (c *Client) Redact(text string) string { return c.secrets.Redact(text) }
