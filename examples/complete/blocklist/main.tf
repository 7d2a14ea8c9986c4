data "threatintel_ip_blocklist" "edge" {
  categories  = var.categories
  min_score   = var.min_score
  exclude     = var.never_block
  min_entries = var.min_entries
  max_entries = var.max_entries

  # The workflow keeps this folder between runs, so only the first one pays for the bases.
  cache_dir = "${path.root}/.threatintel-cache"

  lifecycle {
    postcondition {
      condition     = var.allow_truncation || !self.truncated
      error_message = "The list no longer fits in ${var.max_entries} blocks. Raise min_score, or set allow_truncation to keep the highest scores."
    }
  }
}

output "ipv4_cidrs" {
  description = "The IPv4 blocks to refuse."
  value       = data.threatintel_ip_blocklist.edge.ipv4_cidrs
}

output "ipv6_cidrs" {
  description = "The IPv6 blocks to refuse."
  value       = data.threatintel_ip_blocklist.edge.ipv6_cidrs
}
