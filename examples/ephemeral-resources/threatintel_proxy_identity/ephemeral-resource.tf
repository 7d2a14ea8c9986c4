variable "client_secret" {
  type      = string
  ephemeral = true
  default   = "example-only" # In real use, leave this out and set TF_VAR_client_secret.
}

locals {
  oidc = {
    discovery_endpoint = "https://id.example.com/.well-known/openid-configuration"
    client_id          = "portal"
  }
  secret_rotations = 0 # Raise this when the secret changes.
}

# Pass this one's yaml to a write-only argument.
ephemeral "threatintel_proxy_identity" "gateway" {
  config_version = "24.12"
  oidc           = merge(local.oidc, { client_secret = var.client_secret })
}

# The twin holds no secret. It shows each change in the plan and supplies the revision.
resource "threatintel_proxy_identity" "review" {
  config_version = "24.12"
  oidc           = merge(local.oidc, { client_secret_ref = "$ROTATION_${local.secret_rotations}" })
}

output "version_for_the_write_only_argument" {
  value = threatintel_proxy_identity.review.revision
}
