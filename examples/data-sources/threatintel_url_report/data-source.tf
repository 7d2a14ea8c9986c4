data "threatintel_url_report" "reported" {
  url = "hxxp://c2.example[.]net/gate.php"
}

output "categories" {
  value = data.threatintel_url_report.reported.categories
}
