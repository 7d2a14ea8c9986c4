variable "feed_id" {
  description = "The TAXII 2 collection to follow."
  type        = string
}

variable "collection_id" {
  description = "The collection that its indicators are filed into."
  type        = string
}

variable "feed_tlp" {
  description = "The highest marking that the state may hold. A feed that is marked higher is refused."
  type        = string
  default     = "GREEN"
}

variable "added_after" {
  description = "Where the first run starts."
  type        = string
  default     = "1970-01-01T00:00:00Z"
}

variable "last_run" {
  description = "What `terraform output -json` prints. Before the first run that is {}."
  type        = string
  default     = "{}"
}

locals {
  last_run = jsondecode(var.last_run)
}

data "threatintel_taxii2_objects" "new" {
  collection_id   = var.feed_id
  added_after     = try(local.last_run.next_added_after.value, var.added_after)
  include_content = true
  show_tlp        = var.feed_tlp
}

# The content keeps its markings. So the plan hides marked values, and refuses a collection that is too open for them.
resource "threatintel_collection_reports" "feed" {
  collection_id = var.collection_id
  documents     = { (var.feed_id) = data.threatintel_taxii2_objects.new.content }
}

# This moves only once the keys are filed. An output of the cursor itself would move in a failed apply too, and skip them.
resource "terraform_data" "cursor" {
  input      = data.threatintel_taxii2_objects.new.cursor
  depends_on = [threatintel_collection_reports.feed]
}

output "next_added_after" {
  value = terraform_data.cursor.output
}

output "more_to_read" {
  value = data.threatintel_taxii2_objects.new.truncated
}
