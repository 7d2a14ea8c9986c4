# Stop the plan if an address on an allow list has turned bad.
data "threatintel_ip_report" "partner" {
  ip = "192.0.2.10"

  lifecycle {
    postcondition {
      condition     = coalesce(self.score, 1) < 4
      error_message = "The address has a bad reputation."
    }
  }
}

output "country" {
  value = data.threatintel_ip_report.partner.country_code
}
