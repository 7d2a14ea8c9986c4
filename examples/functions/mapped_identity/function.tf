# "https://id.example.com/1042"
output "principal" {
  value = provider::threatintel::mapped_identity("{iss}/{sub}", {
    iss    = "https://id.example.com"
    sub    = "1042"
    groups = ["staff"]
  })
}
