data "threatintel_ip_feed" "scanners" {
  category = "Scanning IPs"
  from     = "2025-01-01"
  limit    = 1000
}

output "newest_scanners" {
  value = [for row in data.threatintel_ip_feed.scanners.rows : row.ip if row.score >= 7]
}
