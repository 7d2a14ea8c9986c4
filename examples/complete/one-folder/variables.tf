variable "collection_id" {
  description = "The collection that keeps every indicator for good."
  type        = string
}

variable "taxii_root" {
  description = "The API root on the TAXII server that THREATINTEL_TAXII2_URL names."
  type        = string
}

variable "taxii_collection_id" {
  description = "The TAXII collection that the SIEM and partners pull."
  type        = string
}

variable "producer" {
  description = "Our name, as the TAXII collection's readers see it. Changing it revokes everything, and publishes it anew."
  type        = string
  default     = "Example Corp"
}
