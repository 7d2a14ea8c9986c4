variable "idp_url" {
  description = "The OpenID provider's issuer, such as https://id.example.com."
  type        = string
}

data "threatintel_oidc_discovery" "company" {
  url = var.idp_url

  lifecycle {
    postcondition {
      condition     = self.introspection_endpoint != null
      error_message = "The provider offers no token introspection."
    }
  }
}

resource "threatintel_proxy_identity" "gateway" {
  config_version = "24.12"

  oauth = [{
    name                   = "company"
    introspection_endpoint = data.threatintel_oidc_discovery.company.introspection_endpoint
    client_id              = "gateway"
    client_secret_ref      = "$GATEWAY_CLIENT_SECRET"
  }]
}
