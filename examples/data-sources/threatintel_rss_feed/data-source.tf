data "threatintel_rss_feed" "advisories" {
  kind = "osint"
}

output "advisories" {
  value = [for item in data.threatintel_rss_feed.advisories.items : { title = item.title, link = item.link }]
}
