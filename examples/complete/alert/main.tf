# `terraform plan` exits with 1 when a postcondition fails. A check block would only warn.

data "threatintel_asn_networks" "ours" {
  asn = var.asn

  lifecycle {
    postcondition {
      condition     = self.found && length(self.networks) > 0
      error_message = "The service knows no networks of ${var.asn}, so they cannot be watched."
    }
  }
}

data "threatintel_ip_feed" "newly_listed" {
  for_each = var.categories

  category = each.key
  from     = timeadd(plantimestamp(), "-${var.window}")
  limit    = 10000

  lifecycle {
    postcondition {
      condition     = !self.truncated
      error_message = "The ${each.key} feed was cut short, so one of our addresses could be missed. Raise limit."
    }
  }
}

locals {
  listed = distinct(flatten([for feed in data.threatintel_ip_feed.newly_listed : [for row in feed.rows : split("/", row.ip)[0]]]))

  # An address is in a network if, under the network's prefix length, both have the same first host.
  listed_in_our_networks = [
    for ip in local.listed : ip if anytrue([
      for network in data.threatintel_asn_networks.ours.networks :
      try(cidrhost("${ip}/${split("/", network)[1]}", 0) == cidrhost(network, 0), false)
    ])
  ]
}

data "threatintel_ip_reports" "ours" {
  ips = concat(var.addresses, local.listed_in_our_networks)

  lifecycle {
    postcondition {
      condition = coalesce(self.max_score, 0) < var.bad_score
      error_message = "Our addresses have turned bad: ${join(", ", [
        for ip, report in self.reports : "${ip} scores ${report.score}" if coalesce(report.score, 0) >= var.bad_score
      ])}."
    }
  }
}

data "threatintel_adaptive_risk_events" "recent" {
  last           = var.window
  include_events = false

  lifecycle {
    # Counting by what is left also catches the level above HIGH, however the service spells it.
    postcondition {
      condition     = self.total - self.counts_by_risk_level.LOW - self.counts_by_risk_level.MEDIUM <= var.max_high_risk_events
      error_message = "High-risk sign-ins have spiked: ${jsonencode(self.counts_by_risk_level)}. See ${self.report_url}"
    }
  }
}
