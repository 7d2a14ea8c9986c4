data "threatintel_ip_blocklist" "edge" {
  categories = ["Botnet Command and Control Server", "Malware"]
  min_score  = 7

  # Never block these, whatever the feed says.
  exclude = ["192.0.2.0/24"]

  # What the firewall can hold in one address set.
  max_entries = 10000

  # Later runs pull only what has changed.
  cache_dir = "${path.root}/.terraform/threatintel"
}

output "blocked_ipv4" {
  value = data.threatintel_ip_blocklist.edge.ipv4_cidrs
}
