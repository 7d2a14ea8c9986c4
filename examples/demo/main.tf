# A security team's response to a phishing campaign. `make demo` applies it against the sandbox.

# Addresses and credentials come from the THREATINTEL_* variables.
provider "threatintel" {
  max_records = 1000
}

# Record what the analysts found, and connect it with what is known of the botnet behind it.

data "threatintel_collection" "campaign" {
  title = "Phishing campaign"
}

data "threatintel_collection" "botnet" {
  title = "Examplebot botnet"
}

resource "threatintel_collection_reports" "campaign" {
  collection_id   = data.threatintel_collection.campaign.id
  sources         = ["${path.module}/intel/indicators.csv", "${path.module}/intel/misp-event.json"]
  text_sources    = ["${path.module}/intel/advisory.txt"]
  vulnerabilities = ["CVE-2099-0001"]
  max_new_keys    = 100 # The plan shows each of them under `review`.
}

resource "threatintel_collection_stix" "partner_report" {
  collection_id = data.threatintel_collection.campaign.id
  source        = "${path.module}/intel/partner-report.xml"
  show_tlp      = "GREEN" # Otherwise the review only counts the values of this TLP:GREEN file.
}

resource "threatintel_collection_link" "botnet" {
  collection_id        = data.threatintel_collection.campaign.id
  linked_collection_id = data.threatintel_collection.botnet.id
}

# Ask about what the logs showed.

data "threatintel_ip_reports" "seen_in_logs" {
  ips = ["203.0.113.10", "198.51.100.23", "192.0.2.10"]
}

data "threatintel_malware" "attachment" {
  hash = "0123456789abcdef0123456789abcdef"
}

data "threatintel_adaptive_risk_events" "today" {
  last           = "24h"
  include_events = false
}

# Put the portal that was imitated behind single sign-on.

variable "introspection_secret" {
  description = "A literal secret, to show the masking. client_secret_ref would keep it out of the state as well."
  type        = string
  sensitive   = true
  default     = "only-for-the-demo"
}

resource "threatintel_proxy_identity" "portal" {
  config_version = "24.03"

  oauth = [{
    name                   = "mobile-app"
    introspection_endpoint = "https://login.example.com/oauth2/introspect"
    client_id              = "portal-gateway"
    client_secret          = var.introspection_secret
    attributes             = ["+scope", "-*"]
  }]

  oidc = {
    discovery_endpoint = "https://login.example.com/.well-known/openid-configuration"
    client_id          = "customer-portal"
    client_secret_ref  = "secret:portal/oidc-client-secret"
    redirect_uri_host  = "portal.example.com"
    scopes             = ["profile", "email"]
    mapped_identity    = "{iss}/{sub}"
    id_token_attrs     = ["+email", "+groups", "-*"]
  }
}
