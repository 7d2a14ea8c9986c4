data "threatintel_ip_blocklist" "edge" {
  categories = ["Botnet Command and Control Server", "Malware"]
  min_score  = 7

  # Never block these, whatever the feed says.
  exclude = ["192.0.2.0/24"]

  # What the firewall can hold in one address set.
  max_entries = 10000

  # A folder that the pipeline keeps, so that later runs pull only what has changed.
  cache_dir = "${path.root}/.threatintel-cache"
}

output "blocked_ipv4" {
  value = data.threatintel_ip_blocklist.edge.ipv4_cidrs
}
