resource "threatintel_proxy_config" "this" {
  config_version = var.config_version
  strict         = true
  documents      = { for name in fileset("${path.module}/documents", "*.{yaml,yml}") : name => file("${path.module}/documents/${name}") }

  config = merge(var.extra, {
    identity = {
      oidc = {
        discovery_endpoint = "https://id.${var.domain}/.well-known/openid-configuration"
        client_id          = var.name
        client_secret      = "$OIDC_CLIENT_SECRET"
        pkce               = true
        redirect_uri_host  = "www.${var.domain}"
      }
    }
    resource_servers = [for name, hosts in var.applications : {
      path            = "/${name}"
      connection_type = "ssl"
      servers         = [for host in hosts : { host = host, port = 8443, ssl = { certificate = ["@tls/internal-ca.pem"] } }]
    }]
  })

  expect {
    path     = "/portal/admin/users"
    user     = { groups = ["staff", "admin"] }
    decision = "permit"
  }

  # A deny is also tried with query strings, so this covers /portal/admin?x=1.
  dynamic "expect" {
    for_each = ["/portal/admin", "/portal/admin/users", "/unlisted"]
    content {
      path     = expect.value
      user     = { groups = ["staff"] }
      decision = "deny"
    }
  }

  expect {
    path     = "/portal/home"
    user     = { groups = ["staff"] }
    decision = "permit"
  }

  # With no user, the request is from someone who is not signed in.
  expect {
    path     = "/portal/home"
    decision = "deny"
  }
}

locals {
  gateway    = threatintel_proxy_config.this
  references = concat(local.gateway.referenced_env, local.gateway.referenced_files, local.gateway.referenced_secrets)

  # The proxy looks for its document, and for each @file, in this folder.
  config_folder = "/var/iag/config"

  # The proxy reads its document and secrets when it starts. A new value for either label replaces the container.
  restart_labels = {
    "checksum/config"  = local.gateway.sha256
    "checksum/secrets" = sha256(jsonencode(var.secret_versions))
  }
}

output "references" {
  description = "The variables, files and Kubernetes secrets that the document refers to."
  value       = local.references

  precondition {
    condition     = length(setsubtract(keys(var.secret_versions), local.references)) == 0
    error_message = "secret_versions names something that the document of ${var.name} does not refer to."
  }
}

output "restart_labels" {
  description = "The labels whose change restarts the proxy."
  value       = local.restart_labels
}
