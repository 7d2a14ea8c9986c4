data "threatintel_dns" "site" {
  query = "www.example.com"
}

output "addresses" {
  value = concat(data.threatintel_dns.site.a, data.threatintel_dns.site.aaaa)
}

output "text_records" {
  value = [for parts in data.threatintel_dns.site.txt : join("", parts)]
}
