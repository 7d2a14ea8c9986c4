data "threatintel_usage" "account" {}

output "use_by_month" {
  value = flatten(data.threatintel_usage.account.subscriptions[*].usage)
}
