provider "threatintel" {
  known_good = var.never_block
}

locals {
  # The workflow keeps this folder between runs. So only the first one pays for the bases, and a feed that shrinks is noticed.
  cache_dir = "${path.root}/.threatintel-cache"
}

data "threatintel_ip_blocklist" "edge" {
  categories = var.categories
  min_score  = var.min_score

  # A faulty feed fails the run, and the firewall keeps its last list.
  min_entries        = var.min_entries
  max_shrink_percent = var.max_shrink_percent
  max_ipv4_addresses = var.max_ipv4_addresses

  max_entries    = var.max_entries
  shards         = var.shards
  shard_capacity = 1000
  cache_dir      = local.cache_dir

  lifecycle {
    postcondition {
      condition     = var.allow_truncation || !self.truncated
      error_message = "The list no longer fits in ${var.max_entries} blocks. Raise min_score, or set allow_truncation."
    }
  }
}

data "threatintel_domain_blocklist" "resolver" {
  count = length(var.feeds) > 0 ? 1 : 0

  feeds              = var.feeds
  max_shrink_percent = var.max_shrink_percent
  shards             = var.shards
  shard_capacity     = 2000
  cache_dir          = local.cache_dir
}

output "ipv4_cidrs" {
  description = "The IPv4 blocks to refuse."
  value       = data.threatintel_ip_blocklist.edge.ipv4_cidrs
}

output "ipv6_cidrs" {
  description = "The IPv6 blocks to refuse."
  value       = data.threatintel_ip_blocklist.edge.ipv6_cidrs
}
