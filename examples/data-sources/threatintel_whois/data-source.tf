data "threatintel_whois" "sender" {
  host = "example.net"
}

output "registered_on" {
  value = data.threatintel_whois.sender.created_date
}
