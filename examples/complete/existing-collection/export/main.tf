variable "collection_id" {
  description = "The collection whose keys to write out."
  type        = string
}

variable "show_tlp" {
  description = "The collection's TLP, if it is above CLEAR. Its keys are then printed as an output."
  type        = string
  default     = null
}

data "threatintel_collection" "existing" {
  id       = var.collection_id
  show_tlp = var.show_tlp
}

data "threatintel_collection_attachments" "existing" {
  collection_id = var.collection_id
  show_tlp      = var.show_tlp
}

locals {
  # The service may list keys in the record or among the attachments.
  reports = concat(
    data.threatintel_collection.existing.reports,
    data.threatintel_collection_attachments.existing.attachments[*].report,
  )
  rows = [
    for report in local.reports : format("%s,\"%s\"\n", report.type == null ? "" : report.type, replace(report.title, "\"", "\"\""))
    if report.title != null
  ]
}

output "keys_csv" {
  # The file keeps the marking, so that no plan files it in a more open collection.
  value = "${var.show_tlp == null ? "" : "# TLP:${var.show_tlp}\n"}type,value\n${join("", sort(toset(local.rows)))}"
}

output "tlp" {
  value = data.threatintel_collection.existing.tlp_color.name
}
