data "threatintel_early_warnings" "recent" {
  limit = 1000
}

output "hosts_to_sinkhole" {
  value = data.threatintel_early_warnings.recent.hosts
}
