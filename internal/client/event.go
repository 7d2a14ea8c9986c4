package client

import "terraform-provider-threatintel/internal/client/wire"

// Event is one evaluation of an adaptive access policy. The service sends more fields, which are not read.
type Event struct {
	ID            wire.Text    `json:"id" tfsdk:"id" doc:"The service's identifier for the event."`
	EventType     wire.Text    `json:"event_type" tfsdk:"event_type" doc:"Kind of event: always adaptive_risk."`
	Time          wire.Time    `json:"time" tfsdk:"time" doc:"When the policy was evaluated, to the millisecond."`
	Year          wire.Integer `json:"year" tfsdk:"year" doc:"Calendar year of the event."`
	Month         wire.Integer `json:"month" tfsdk:"month" doc:"Month of the event, from 1."`
	Day           wire.Integer `json:"day" tfsdk:"day" doc:"Day of the month of the event."`
	CorrelationID wire.Text    `json:"correlationid" tfsdk:"correlation_id" doc:"Request identifier to quote when reporting a problem."`
	Data          EventData    `json:"data" tfsdk:",inline"`
}

// EventData is the outcome of an evaluation. The service sends every value as text.
type EventData struct {
	ApplicationID     wire.Text   `json:"applicationid" tfsdk:"application_id" doc:"Identifier of the application that was signed in to."`
	ApplicationName   wire.Text   `json:"applicationname" tfsdk:"application_name" doc:"Name of the application that was signed in to."`
	PolicyID          wire.Text   `json:"policy_id" tfsdk:"policy_id" doc:"Identifier of the policy that was evaluated."`
	PolicyName        wire.Text   `json:"policy_name" tfsdk:"policy_name" doc:"Name of the policy that was evaluated."`
	RuleID            wire.Text   `json:"rule_id" tfsdk:"rule_id" doc:"Identifier of the rule that decided."`
	RuleName          wire.Text   `json:"rule_name" tfsdk:"rule_name" doc:"Name of the rule that decided."`
	RiskLevel         wire.Text   `json:"risk_level" tfsdk:"risk_level" doc:"Level that follows from the score, such as MEDIUM."`
	RiskScore         wire.Number `json:"risk_score" tfsdk:"risk_score" doc:"Risk of the sign-in as a number; higher is riskier."`
	PolicyAction      wire.Text   `json:"policy_action" tfsdk:"policy_action" doc:"What the policy did, such as ACTION_MFA_PER_SESSION."`
	ReasonID          wire.Text   `json:"reason_id" tfsdk:"reason_id" doc:"Code of the reason for the outcome."`
	Reason            wire.Text   `json:"reason" tfsdk:"reason" doc:"Reason for the outcome, in words."`
	CSID              wire.Text   `json:"csid" tfsdk:"csid" doc:"Browser session, shown as Session ID in the console's report."`
	SnippetID         wire.Text   `json:"snippet_id" tfsdk:"snippet_id" doc:"Collection snippet set up for the application or the tenant."`
	BehavioralAnomaly wire.Flag   `json:"behavioral_anomaly" tfsdk:"behavioral_anomaly" doc:"Whether the user behaved unusually."`
	NewDevice         wire.Flag   `json:"new_device" tfsdk:"new_device" doc:"Whether the device was new for the user."`
	RiskyDevice       wire.Flag   `json:"risky_device" tfsdk:"risky_device" doc:"Whether the device was judged a risk."`
	RiskyConnection   wire.Flag   `json:"risky_connection" tfsdk:"risky_connection" doc:"Whether the connection was judged a risk."`
	NewLocation       wire.Flag   `json:"new_location" tfsdk:"new_location" doc:"Whether the place was new for the user."`
	ISP               wire.Text   `json:"isp" tfsdk:"isp" doc:"Internet provider that the connection came through."`
	City              wire.Text   `json:"city" tfsdk:"city" doc:"City that the connection came from."`
	Country           wire.Text   `json:"country" tfsdk:"country" doc:"Country that the connection came from."`
	EventIdentity     `tfsdk:",inline"`
}

// EventIdentity says who signed in, and from where. It is personal data, so it is dropped unless a query asks for it.
type EventIdentity struct {
	Origin   wire.Address `json:"origin" tfsdk:"origin" doc:"Address of the client. Null without include_identities."`
	Username wire.Text    `json:"username" tfsdk:"username" doc:"Name of the user. Null without include_identities."`
	UserID   wire.Text    `json:"userid" tfsdk:"userid" doc:"Identifier of the user. Null without include_identities."`
}
