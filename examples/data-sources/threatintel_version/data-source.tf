data "threatintel_version" "service" {}

output "service_build" {
  value = data.threatintel_version.service.build
}
