# Without pull_id, the category's whole base.
data "threatintel_ip_deltas" "base" {
  category = "Botnet Command and Control Server"
}

# What has changed since. If the id has expired, restarted is true and the rows are a new base.
data "threatintel_ip_deltas" "changes" {
  category = "Botnet Command and Control Server"
  pull_id  = data.threatintel_ip_deltas.base.next_pull_id
}

output "changed_scores" {
  value = data.threatintel_ip_deltas.changes.rows
}
