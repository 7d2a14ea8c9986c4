variable "collection_id" {
  description = "The collection that holds what is in intel/."
  type        = string
}

locals {
  folder = "${path.module}/intel"

  # Every file counts, hidden ones aside, so that one with an odd name is read or refused, never passed over.
  files = [for name in fileset(local.folder, "**") : name if !startswith(basename(name), ".")]
  stix  = [for name in local.files : name if can(regex("(?i)\\.(xml|json)$", name))]
}

# The indicators in all the files become report keys.
resource "threatintel_collection_reports" "intel" {
  collection_id = var.collection_id
  sources       = [for name in local.files : "${local.folder}/${name}"]
}

# The STIX files are also uploaded whole, for their context.
resource "threatintel_collection_stix" "intel" {
  for_each = toset(local.stix)

  collection_id = var.collection_id
  source        = "${local.folder}/${each.key}"
}

output "key_counts" {
  value = threatintel_collection_reports.intel.key_counts
}
