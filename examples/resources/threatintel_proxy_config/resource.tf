resource "threatintel_proxy_config" "gateway" {
  config_version = "24.12"
  strict         = true # Every warning is an error.

  # The files that the proxy already has. Messages name the file and the line.
  documents = { for name in fileset("${path.module}/gateway", "*.{yaml,yml}") : name => file("${path.module}/gateway/${name}") }

  # More of the same keys, in HCL.
  config = {
    identity = {
      oidc = {
        discovery_endpoint = "https://id.example.com/.well-known/openid-configuration"
        client_id          = "portal"
        client_secret      = "$PORTAL_CLIENT_SECRET"
      }
    }
    resource_servers = [{
      path    = "/portal"
      servers = [{ host = "portal", port = 8080 }]
    }]
  }

  # The plan fails unless the policies surely keep this user out.
  expect {
    path     = "/portal/admin"
    user     = { groups = ["staff"] }
    decision = "deny"
  }
}

output "variables_the_proxy_needs" {
  value = threatintel_proxy_config.gateway.referenced_env
}
