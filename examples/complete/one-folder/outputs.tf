output "nftables" {
  description = "Rules for nft -f, which replace the last ones in one transaction."
  value = templatefile("${path.module}/nftables.tftpl", {
    sets = [
      { name = "ipv4", match = "ip", blocks = data.threatintel_ip_blocklist.firewall.ipv4_cidrs },
      { name = "ipv6", match = "ip6", blocks = data.threatintel_ip_blocklist.firewall.ipv6_cidrs },
    ]
  })
}

output "dnsmasq" {
  description = "Rules for dnsmasq, which block each domain with its subdomains."
  value       = join("", formatlist("address=/%s/\n", data.threatintel_domain_blocklist.resolver.domains))
}

locals {
  columns = ["value", "kind", "source", "line", "tlp", "description", "confidence", "valid_until"]
  rows = concat([local.columns], [
    for record in data.threatintel_indicator_files.all.records :
    [for column in local.columns : record[column] == null ? "" : tostring(record[column])]
  ])

  # A spreadsheet runs a cell that starts with one of these signs as a formula, even in quotes, and a vendor wrote the text.
  # An apostrophe keeps it text. Some spreadsheets also start a cell at a semicolon, a tab or a line break.
  formula_start = "/(^|[;\\t\\r\\n])([\\s\"]*[-+=@－＋＝＠])/"
}

output "csv" {
  description = "Each indicator with its file's own words, for a spreadsheet."
  value = join("", [
    for row in local.rows :
    "${join(",", [for cell in row : "\"${replace(replace(cell, local.formula_start, "$1'$2"), "\"", "\"\"")}\""])}\r\n"
  ])
}
