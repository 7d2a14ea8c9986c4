package sandbox

import (
	"encoding/json"
	"net/http"
	"strconv"
)

// The threat API's accounts. All see the same data.
//
//nolint:gosec // These open nothing but the sandbox.
const (
	// APIKey and APIPassword are the account that Env names.
	APIKey      = "sandbox-key-7f3a9c41"
	APIPassword = "sandbox-password-d82e61b5"
	// SecondAPIKey and SecondAPIPassword are another paid account.
	SecondAPIKey      = "sandbox-second-key-19c4e7a0"
	SecondAPIPassword = "sandbox-second-password-6b0f35de"
	// FreeAPIKey and FreeAPIPassword are refused deltas (402), the category feed and early warnings (403).
	FreeAPIKey      = "sandbox-free-key-a45d20c8"
	FreeAPIPassword = "sandbox-free-password-e3917f6c"
)

var passwords = map[string]string{APIKey: APIPassword, SecondAPIKey: SecondAPIPassword, FreeAPIKey: FreeAPIPassword}

func (c call) basicAuth() (key, password string, present bool) {
	return (&http.Request{Header: c.Header}).BasicAuth()
}

// withAccount checks credentials. Wrong ones give 401 in some areas and an empty 403 in others.
func withAccount(whenWrong int) func(handler) handler {
	return func(next handler) handler {
		return func(c call) response {
			key, password, present := c.basicAuth()
			switch {
			case password != "" && passwords[key] == password:
				return next(c)
			case present && whenWrong == http.StatusForbidden:
				return empty(http.StatusForbidden)
			default:
				return failure(http.StatusUnauthorized, "Not authorized.")
			}
		}
	}
}

// withoutCredentials stands for a host that must never be sent the account's password.
func withoutCredentials(next handler) handler {
	return func(c call) response {
		if c.Header.Get("Authorization") != "" {
			return badRequest("This host takes no credentials.")
		}
		return next(c)
	}
}

func paidOnly(refusal int, next handler) handler {
	return func(c call) response {
		if key, _, _ := c.basicAuth(); key == FreeAPIKey {
			return empty(refusal)
		}
		return next(c)
	}
}

type quota struct {
	limited   bool
	remaining int
	thisMonth int // never reset
	served    int
	listed    int
}

// SetQuota allows this many more records; an answer that needs more is a 402. A negative number lifts the limit.
func (s *Server) SetQuota(records int) {
	defer s.lock()()
	s.quota.limited, s.quota.remaining = records >= 0, records
}

// RecordsServed counts the records charged to the quota since the last ResetCounters. Events and RSS are free.
func (s *Server) RecordsServed() int {
	defer s.lock()()
	return s.quota.served
}

// AttachmentsListed counts the rows of all lists of attachments, and the keys in collections' records, since the last ResetCounters.
func (s *Server) AttachmentsListed() int {
	defer s.lock()()
	return s.quota.listed
}

func (q *quota) charge(answer response) response {
	if q.limited && answer.records > q.remaining {
		q.remaining = 0
		return failure(http.StatusPaymentRequired, "The monthly quota of records is spent.")
	}
	q.remaining -= answer.records
	q.thisMonth += answer.records
	q.served += answer.records
	q.listed += answer.listed
	return answer
}

func (s *Server) accountRoutes() []route {
	return []route{{"GET", "/all-subscriptions/usage", s.getUsage}, {"GET", "/version", s.getVersion}}
}

// getUsage gives this month's figure as a number, and the others as strings.
func (s *Server) getUsage(call) response {
	type cycle struct {
		Cycle string          `json:"cycle"`
		Usage json.RawMessage `json:"usage"`
	}
	type usageData struct {
		Type        string  `json:"type"`
		Entitlement string  `json:"entitlement"`
		Usage       []cycle `json:"usage"`
	}
	type subscription struct {
		Type string     `json:"subscriptionType"`
		Data *usageData `json:"usageData,omitempty"`
	}
	entitlement := 100_000
	if s.quota.limited {
		entitlement = s.quota.thisMonth + s.quota.remaining
	}
	lastMonth := s.started.AddDate(0, 0, -s.started.Day())
	return ok([]subscription{
		{"api", &usageData{"records", strconv.Itoa(entitlement), []cycle{
			{s.started.Format("2006-01"), json.RawMessage(strconv.Itoa(s.quota.thisMonth))},
			{lastMonth.Format("2006-01"), json.RawMessage(`"4200"`)},
		}}},
		{Type: "console"},
	})
}

func (s *Server) getVersion(call) response {
	return ok(map[string]string{"build": "sandbox-1", "created": withMillis(s.ago(7 * day))})
}
