// Package client speaks HTTP to the threat intelligence API, the identity service and the RSS host.
//
// A record is declared once: its json tags name the service's fields, and its tfsdk and doc tags
// name and describe them for users. Records are shared between equal reads, so treat them as read-only.
package client

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"sync"
	"time"

	"github.com/hashicorp/go-cleanhttp"
)

// Config is the provider block, resolved.
type Config struct {
	BaseURL, APIKey, APIPassword         Setting
	IDPURL, IDPClientID, IDPClientSecret Setting
	RSSURL, TAXIIPath                    Setting

	// Unknown lists the settings that every request depends on and that are not known until apply.
	Unknown []Setting

	RootCAs           *x509.CertPool // nil means the system's
	RequestsPerMinute int
	MaxConcurrency    int
	RequestTimeout    time.Duration
	MaxRetries        int
	MaxRecords        int // 0 means no limit
	UserAgent         string
}

// Client serves one run of the provider, and is safe for concurrent use.
type Client struct {
	config    Config
	transport http.RoundTripper
	limiter   *limiter
	budget    *budget
	memo      *memo
	tokens    *tokenCache
	writes    *writeOrder

	// Now is the end of every open time window in a run, so that equal reads stay equal.
	Now func() time.Time
}

// New makes no request: a missing setting is reported by the first call that needs it.
func New(config Config) *Client {
	transport := cleanhttp.DefaultPooledTransport()
	transport.TLSClientConfig = &tls.Config{MinVersion: tls.VersionTLS12, RootCAs: config.RootCAs}
	transport.MaxConnsPerHost = config.MaxConcurrency
	transport.MaxIdleConnsPerHost = config.MaxConcurrency
	transport.MaxIdleConns = 0

	return &Client{
		config:    config,
		transport: transport,
		limiter:   newLimiter(config.RequestsPerMinute, config.MaxConcurrency),
		budget:    newBudget(config.MaxRecords),
		memo:      newMemo(),
		tokens:    newTokenCache(),
		writes:    newWriteOrder(),
		Now:       sync.OnceValue(func() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }),
	}
}
