# ["email", "https://example.com/claims/role"]
output "in_the_credential" {
  value = provider::threatintel::credential_attributes(
    ["+email", "+https://example.com/*", "-*"],
    ["email", "phone_number", "https://example.com/claims/role"],
  )
}
