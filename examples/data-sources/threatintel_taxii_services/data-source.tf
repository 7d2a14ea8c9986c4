data "threatintel_taxii_services" "all" {}

output "service_types" {
  value = data.threatintel_taxii_services.all.services[*].type
}
