data "threatintel_app_profile" "drive" {
  name = "example drive"
}

output "users_can_share" {
  value = lookup(data.threatintel_app_profile.drive.actions, "Share", false)
}

output "risk_score" {
  value = data.threatintel_app_profile.drive.score
}
