output "bundle" {
  value = provider::threatintel::stix_bundle(
    {
      ips             = ["203.0.113.10"]
      urls            = ["c2.example.net", "hxxp://c2.example[.]net/gate.php"]
      vulnerabilities = ["CVE-2021-44228"]
    },
    "2026-01-31",
    "CLEAR",
  )
}
