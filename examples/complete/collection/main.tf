variable "collection_id" {
  description = "The collection that holds what is in intel/."
  type        = string
}

locals {
  folder = "${path.module}/intel"

  # Every file counts, hidden ones aside, so that one with an odd name is read or refused, never passed over.
  files = [for name in fileset(local.folder, "**") : name if !startswith(basename(name), ".")]
}

# The indicators in all the files become report keys.
resource "threatintel_collection_reports" "intel" {
  collection_id = var.collection_id
  sources       = [for name in local.files : "${local.folder}/${name}"]
  max_new_keys  = 1000
}

# The STIX files, told by their content, are also uploaded whole, for their context.
data "threatintel_indicator_files" "intel" {
  sources = [for name in local.files : "${local.folder}/${name}"]

  # The highest marking in intel/. Only the files' formats are used below, but the state keeps their values.
  show_tlp = "GREEN"
}

resource "threatintel_collection_stix" "intel" {
  for_each = {
    for file in data.threatintel_indicator_files.intel.files :
    trimprefix(file.path, "${local.folder}/") => file.path if startswith(file.format, "stix")
  }

  collection_id = var.collection_id
  source        = each.value
}

output "key_counts" {
  value = threatintel_collection_reports.intel.key_counts
}
