output "keys_in_collection" {
  value = threatintel_collection_reports.campaign.key_counts
}

output "held_back" {
  value = threatintel_collection_reports.campaign.held_back_counts
}

output "address_scores" {
  value = { for ip, report in data.threatintel_ip_reports.seen_in_logs.reports : ip => report.score }
}

output "attachment" {
  value = "${data.threatintel_malware.attachment.risk} risk: ${join(", ", data.threatintel_malware.attachment.families)}"
}

output "sign_ins_by_risk" {
  value = data.threatintel_adaptive_risk_events.today.counts_by_risk_level
}

output "proxy_identity" {
  value = threatintel_proxy_identity.portal.redacted_yaml
}
