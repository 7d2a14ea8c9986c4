data "threatintel_domain_blocklist" "resolver" {
  feeds = ["c2server", "mw", "phishing"]

  # Never block these or their subdomains, whatever the feeds say.
  exclude = ["example.com"]

  # A folder that the pipeline keeps, so that a feed that shrinks by over half is refused.
  cache_dir = "${path.root}/.threatintel-cache"
}

output "hosts_file" {
  value = join("", formatlist("0.0.0.0 %s\n", data.threatintel_domain_blocklist.resolver.domains))
}
