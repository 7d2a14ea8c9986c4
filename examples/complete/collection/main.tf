variable "collection_id" {
  description = "The collection that holds what is in intel/."
  type        = string
}

locals {
  folder = "${path.module}/intel"

  # Every file counts, so that one with an odd name is read or refused, never passed over. Hidden files, READMEs and licences do not.
  files = [for name in fileset(local.folder, "**") : name if !can(regex("(?i)(^|/)(\\.|readme|licen[cs]e(\\.|$))", name))]
}

# The indicators in all the files become report keys.
resource "threatintel_collection_reports" "intel" {
  collection_id = var.collection_id
  sources       = [for name in local.files : "${local.folder}/${name}"]
  max_new_keys  = 1000

  # The highest marking that those who read the plan may see. Values above it are counted, but not shown.
  show_tlp = "CLEAR"
}

# The STIX files, told by their content, are also uploaded whole, for their context.
resource "threatintel_collection_stix" "intel" {
  for_each = {
    for name in local.files : name => "${local.folder}/${name}"
    if can(regex("<(\\w+:)?STIX_Package\\b|\"type\"\\s*:\\s*\"bundle\"", file("${local.folder}/${name}")))
  }

  collection_id = var.collection_id
  source        = each.value
}

output "key_counts" {
  value = threatintel_collection_reports.intel.key_counts
}
