variable "name" {
  description = "The name of the deployment. The Kubernetes secrets <name>-env and <name>-files hold what the document refers to."
  type        = string
}

variable "domain" {
  description = "The domain under which the proxy and the identity provider are reached."
  type        = string
}

variable "applications" {
  description = "The hosts of each application, by the first segment of its path."
  type        = map(list(string))
}

variable "extra" {
  description = "Further top-level keys of the proxy. Its type is any, so that the provider sees a misspelt key."
  type        = any
  default     = {}
}

variable "secret_versions" {
  description = "A version for each referenced variable, file or Kubernetes secret whose rotation is to restart the proxy."
  type        = map(string)
  default     = {}
}

variable "config_version" {
  description = "The version of the proxy that the documents are written for. A newer image reads them unchanged."
  type        = string
  default     = "24.12"
}

variable "image" {
  description = "The proxy's image, with its tag."
  type        = string
  default     = "gateway:26.06"
}
