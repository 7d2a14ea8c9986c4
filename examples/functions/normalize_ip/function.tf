locals {
  seen_in_logs = ["192.0.2.1", "0xC0000201", "::ffff:192.0.2.1", "2001:DB8:0::1"]
}

# ["192.0.2.1", "2001:db8::1"]
output "distinct_addresses" {
  value = distinct([for ip in local.seen_in_logs : provider::threatintel::normalize_ip(ip)])
}
