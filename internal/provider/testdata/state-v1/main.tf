resource "threatintel_collection" "kept" {
  title = "Phishing campaign"
}

resource "threatintel_collection_link" "kept" {
  collection_id        = threatintel_collection.kept.id
  linked_collection_id = "22222222222222222222222222222bbb"
}

resource "threatintel_collection_reports" "kept" {
  collection_id   = threatintel_collection.kept.id
  ips             = ["192.0.2.1", "2001:db8::1"]
  urls            = ["https://example.com/A", "example.net"]
  malware_hashes  = ["0123456789abcdef0123456789abcdef"]
  vulnerabilities = ["CVE-2099-0001"]
}

resource "threatintel_collection_stix" "kept" {
  collection_id = threatintel_collection.kept.id
  content       = "<STIX_Package xmlns='http://stix.mitre.org/stix-1' version='1.2'/>"
}

resource "threatintel_proxy_identity" "kept" {
  config_version = "24.03"
  oidc = {
    discovery_endpoint = "https://login.example.com/.well-known/openid-configuration"
    client_id          = "portal"
    client_secret_ref  = "$PORTAL_SECRET"
  }
}
