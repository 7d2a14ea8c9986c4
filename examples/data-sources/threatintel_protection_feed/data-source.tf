data "threatintel_protection_feed" "phishing" {
  feed = "phishing"
  type = "url"
}

output "urls_to_block" {
  value = data.threatintel_protection_feed.phishing.values
}
