terraform {
  required_version = ">= 1.5.7"

  required_providers {
    threatintel = { source = "terraform.local/local/threatintel" }
  }
}
