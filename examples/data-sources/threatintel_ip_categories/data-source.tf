data "threatintel_ip_categories" "all" {}

output "category_names" {
  value = data.threatintel_ip_categories.all.categories[*].name
}
