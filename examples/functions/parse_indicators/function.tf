locals {
  # Usually file("${path.module}/indicators.csv")
  indicators = provider::threatintel::parse_indicators(<<-CSV
    type,value,note
    ip,198.51.100[.]7,beacon
    url,hxxps://Login.Example[.]com/Reset,phishing page
    cve,cve-2021-44228,first access
  CSV
  )
}

# ["https://login.example.com/Reset"]
output "urls_to_block" {
  value = local.indicators.urls
}
