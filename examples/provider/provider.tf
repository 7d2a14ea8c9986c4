terraform {
  required_version = ">= 1.5.7"

  required_providers {
    threatintel = { source = "terraform.local/local/threatintel" }
  }
}

# The address and credentials come from THREATINTEL_BASE_URL, THREATINTEL_API_KEY and
# THREATINTEL_API_PASSWORD, which keeps them out of the repository and of saved plans.
provider "threatintel" {
  # Stop a run before it spends more of the monthly quota than this.
  max_records = 5000
}

data "threatintel_ip_report" "gateway" {
  ip = "192.0.2.10"
}

output "gateway_score" {
  value = data.threatintel_ip_report.gateway.score
}
