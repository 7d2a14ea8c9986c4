locals {
  folder = "${path.module}/campaigns"

  # Each folder is a campaign. Only indicator files count, since the links in a README or a note would be filed for good.
  files = {
    for name in fileset(local.folder, "*/**") : split("/", name)[0] => "${local.folder}/${name}"...
    if can(regex("(?i)\\.(txt|csv|tsv|xlsx|json|xml|ioc|gz|zip)$", name)) && !can(regex("(?i)/(\\.|readme|notes|licen[cs]e|changelog)", name))
  }
}

resource "threatintel_collection" "overview" {
  title = "All campaigns"
}

resource "threatintel_collection" "campaign" {
  for_each = local.files
  title    = "Campaign ${each.key}"
}

resource "threatintel_collection_reports" "campaign" {
  for_each = local.files

  collection_id = threatintel_collection.campaign[each.key].id
  sources       = each.value
  max_new_keys  = 500
}

resource "threatintel_collection_link" "campaign" {
  for_each = local.files

  collection_id        = threatintel_collection.overview.id
  linked_collection_id = threatintel_collection.campaign[each.key].id
}
