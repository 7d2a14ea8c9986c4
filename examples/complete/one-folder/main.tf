locals {
  # Every block reads the same files, so false-positives.txt counts for them all. Hidden files, READMEs and licences are passed over.
  sources = [
    for name in fileset("${path.module}/intel", "**") : "${path.module}/intel/${name}"
    if !can(regex("(?i)(^|/)(\\.|readme|licen[cs]e(\\.|$))", name))
  ]
}

resource "threatintel_collection_reports" "archive" {
  collection_id = var.collection_id
  sources       = local.sources
}

resource "threatintel_taxii2_indicators" "siem" {
  root          = var.taxii_root
  collection_id = var.taxii_collection_id
  producer      = var.producer
  sources       = local.sources
}

# Add categories and min_score, or feeds, and the service's values join ours under the same false positives.
data "threatintel_ip_blocklist" "firewall" {
  sources = local.sources
}

data "threatintel_domain_blocklist" "resolver" {
  sources = local.sources
}

data "threatintel_indicator_files" "all" {
  sources         = local.sources
  include_records = true
}
