data "threatintel_ip_history" "suspect" {
  ip = "203.0.113.10"
}

output "scores_over_time" {
  value = [for entry in data.threatintel_ip_history.suspect.history : { at = entry.created, score = entry.score }]
}
