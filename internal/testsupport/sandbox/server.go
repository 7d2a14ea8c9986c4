// Package sandbox is a stateful stand-in for the threat intelligence API, its RSS feeds and the identity service.
//
// It is written from the services' specifications and imports nothing else of this project, so that it cannot share
// a mistake with the client. Every method of Server is safe for concurrent use. The methods that arrange data panic
// on an unknown collection, category or address, since that is a mistake in the calling test.
package sandbox

import (
	"bytes"
	"context"
	"crypto/tls"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"strconv"
	"sync"
	"time"
)

// The paths under which the services share one listener. Request.Path starts with one of them.
const (
	APIPath = "/api"
	IDPPath = "/idp"
	RSSPath = "/feeds"
)

// Options configure a sandbox. The zero value is ready to use.
type Options struct {
	// Quirks choose how the service behaves where its documentation is silent.
	Quirks Quirks
	// Latency delays every answer.
	Latency time.Duration
	// Dir receives the CA certificate. If empty, a temporary folder is used and Close removes it.
	Dir string
	// Port is the loopback port to listen on; 0 takes a free one.
	Port int
	// TokenLifetime is how long an access token lasts; 0 means two hours.
	TokenLifetime time.Duration
	// GenerateIPReports gives every address without a report the one from GeneratedIPReport.
	GenerateIPReports bool
}

// Server is a running sandbox.
type Server struct {
	// BaseURL, IDPURL and RSSURL are the addresses of the threat API, the identity service and the RSS feeds.
	BaseURL, IDPURL, RSSURL string
	// CAFile is the path of the PEM certificate that a client must trust.
	CAFile string

	http      *http.Server
	authority *authority
	started   time.Time
	latency   time.Duration
	traffic   traffic

	// mu guards everything below, and is held while a handler runs.
	mu             sync.Mutex
	options        Options
	routes         []route
	quota          quota
	collections    collectionStore
	ipReports      ipReportStore
	categories     map[string]*category
	lastPullID     int64
	tokens         map[string]token
	events         []Event
	eventSerial    int
	earlyWarnings  []EarlyWarning
	premiumReports map[string][]PremiumReport
	taxii          taxiiStore
	taxii2         taxii2Store
	sharing        sharingStore
}

// Start serves a freshly seeded sandbox on 127.0.0.1.
func Start(options Options) (*Server, error) {
	authority, err := newAuthority(options.Dir)
	if err != nil {
		return nil, fmt.Errorf("making the sandbox's certificate: %w", err)
	}
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:"+strconv.Itoa(options.Port))
	if err != nil {
		authority.cleanUp()
		return nil, fmt.Errorf("starting the sandbox: %w", err)
	}
	origin := "https://" + listener.Addr().String()
	s := &Server{
		BaseURL: origin + APIPath, IDPURL: origin + IDPPath, RSSURL: origin + RSSPath, CAFile: authority.file,
		authority: authority, options: options, latency: options.Latency, started: time.Now().UTC().Truncate(time.Second),
	}
	s.routes = s.allRoutes()
	s.seed()
	s.http = &http.Server{
		Handler:           http.HandlerFunc(s.serve),
		ReadHeaderTimeout: time.Minute,
		ConnState:         s.traffic.countConnection,
		ErrorLog:          log.New(errorLog{}, "sandbox: ", 0),
	}
	security := &tls.Config{
		Certificates: []tls.Certificate{authority.leaf},
		MinVersion:   tls.VersionTLS12,
		NextProtos:   []string{"http/1.1"}, // One request a connection at a time, so that they can be counted and dropped.
	}
	if options.Quirks.TAXII2Login == TAXII2ByCertificate {
		security.ClientAuth, security.ClientCAs = tls.RequireAndVerifyClientCert, authority.roots
	}
	go func() { _ = s.http.Serve(tls.NewListener(listener, security)) }()
	return s, nil
}

// errorLog hides failed handshakes, which tests cause on purpose, and shows the rest, such as a handler's panic.
type errorLog struct{}

func (errorLog) Write(line []byte) (int, error) {
	if bytes.Contains(line, []byte("TLS handshake error")) {
		return len(line), nil
	}
	return os.Stderr.Write(line)
}

// Close stops the server and ends requests in flight, stalled ones included.
func (s *Server) Close() {
	_ = s.http.Close()
	s.authority.cleanUp()
}

// Env returns the environment variables that point the provider at this sandbox.
func (s *Server) Env() map[string]string {
	return map[string]string{
		"THREATINTEL_BASE_URL":          s.BaseURL,
		"THREATINTEL_API_KEY":           APIKey,
		"THREATINTEL_API_PASSWORD":      APIPassword,
		"THREATINTEL_IDP_URL":           s.IDPURL,
		"THREATINTEL_IDP_CLIENT_ID":     ClientID,
		"THREATINTEL_IDP_CLIENT_SECRET": ClientSecret,
		"THREATINTEL_RSS_URL":           s.RSSURL,
		"THREATINTEL_CA_FILE":           s.CAFile,
	}
}

// Client returns a new HTTP client that trusts this sandbox alone.
func (s *Server) Client() *http.Client {
	return &http.Client{Transport: &http.Transport{
		TLSClientConfig: &tls.Config{RootCAs: s.authority.roots, MinVersion: tls.VersionTLS12},
	}}
}

// SetQuirks changes the service's behaviour from the next request on.
func (s *Server) SetQuirks(quirks Quirks) {
	defer s.lock()()
	s.options.Quirks = quirks
	s.routes = s.allRoutes()
}

func (s *Server) lock() (unlock func()) {
	s.mu.Lock()
	return s.mu.Unlock
}

func (s *Server) seed() {
	s.seedCollections()
	s.seedIPReports()
	s.seedCategories()
	s.seedEvents()
	s.seedPublications()
	s.seedTAXII()
	s.seedTAXII2()
	s.seedSharing()
}

// ago dates seed data, so that it is always recent.
func (s *Server) ago(d time.Duration) time.Time { return s.started.Add(-d) }
