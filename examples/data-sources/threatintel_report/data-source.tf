data "threatintel_reports" "groups" {
  type  = "threatgroup"
  limit = 1
}

data "threatintel_report" "group" {
  id   = data.threatintel_reports.groups.reports[0].report_id
  type = "threatgroup"

  # This report is marked TLP:GREEN. Its text and values are now plain strings, so keep them out of outputs.
  show_tlp = "GREEN"
}

output "profile" {
  value = {
    published     = data.threatintel_report.group.published
    tlp           = data.threatintel_report.group.tlp
    address_count = length(data.threatintel_report.group.indicators.ips)
  }
}
