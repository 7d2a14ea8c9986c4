package client

import (
	"errors"
	"net/url"
	"slices"
	"strings"
)

// Setting is a text argument of the provider block.
type Setting struct {
	Argument string
	Variable string // the environment variable that stands in for it, if any
	Value    string
	Unknown  bool // not known until apply

	// OnlyFor is set if Variable has a value that was left out, since it belongs to the address in this other variable.
	OnlyFor string
}

func (s Setting) isGiven() bool { return s.Value != "" || s.Unknown }

// SettingsError says that the provider block lacks something that a request needs.
type SettingsError struct {
	Missing, Unknown []Setting
}

func (e *SettingsError) Error() string { return "the provider block lacks a setting" }

// IsDeferred reports whether a request must wait for apply, when the provider block will be known.
func IsDeferred(err error) bool {
	settings, ok := errors.AsType[*SettingsError](err)
	return ok && len(settings.Missing) == 0
}

// settings returns what a service needs, its address first.
func (c *Client) settings(service Service) []Setting {
	switch c.serving(service) {
	case ThreatAPI:
		return []Setting{c.config.BaseURL, c.config.APIKey, c.config.APIPassword}
	case EventsAPI, TokenEndpoint:
		return []Setting{c.config.IDPURL, c.config.IDPClientID, c.config.IDPClientSecret}
	case TAXII2:
		return c.config.TAXII2.needed()
	case RSS:
		return []Setting{c.config.RSSURL}
	default:
		return nil
	}
}

// Ready returns a *SettingsError unless the provider block has all that the service needs.
func (c *Client) Ready(service Service) error {
	return c.require(c.settings(service)...)
}

func (c *Client) require(needed ...Setting) error {
	problem := SettingsError{Unknown: slices.Clone(c.config.Unknown)}
	for _, setting := range needed {
		switch {
		case setting.Unknown:
			problem.Unknown = append(problem.Unknown, setting)
		case setting.Value == "":
			problem.Missing = append(problem.Missing, setting)
		}
	}
	if len(problem.Missing)+len(problem.Unknown) > 0 {
		return &problem
	}
	return nil
}

// ParseURL accepts an HTTPS address. Its errors never quote the text, which may hold a password.
func ParseURL(text string) (*url.URL, error) {
	address, err := url.Parse(strings.TrimSpace(text))
	switch {
	case err != nil || address.Hostname() == "":
		return nil, errors.New("give a full address, such as https://api.example.com")
	case address.Scheme != "https":
		return nil, errors.New("the address must start with https://, since only HTTPS is used")
	case address.User != nil:
		return nil, errors.New("take the user name and password out of the address")
	}
	return address, nil
}

// ParseBaseURL returns a service's address with no slash at the end, since a doubled one gives 401.
func ParseBaseURL(text string) (string, error) {
	address, err := ParseURL(text)
	if err != nil {
		return "", err
	}
	if address.RawQuery != "" || address.ForceQuery || address.Fragment != "" {
		return "", errors.New("take the query and the fragment out of the address")
	}
	base := "https://" + address.Host
	for _, segment := range splitPath(address.EscapedPath()) {
		base += "/" + segment
	}
	return base, nil
}

func splitPath(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}
