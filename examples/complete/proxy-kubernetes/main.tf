terraform {
  required_version = ">= 1.8"

  required_providers {
    threatintel = {
      source = "terraform.local/local/threatintel"
    }
  }
}

variable "namespace" {
  description = "The Kubernetes namespace in which the proxy runs."
  type        = string
  default     = "gateway"
}

resource "threatintel_proxy_identity" "gateway" {
  config_version = "24.12"
  base_yaml      = file("${path.module}/proxy.yaml")
  redirect_path  = "/pkmsoidc"

  # Partners call the API with a bearer token.
  oauth = [{
    name                   = "partners"
    restricted             = true
    introspection_endpoint = "https://id.example.com/oauth2/introspect"
    client_id              = "gateway"
    client_secret_ref      = "secret:gateway-clients/introspection"
    mapped_identity        = "partner:{client_id}"
    attributes             = ["+scope", "+client_id", "-*"]
  }]

  # Staff sign in to the portal.
  oidc = {
    discovery_endpoint = "https://id.example.com/.well-known/openid-configuration"
    client_id          = "portal"
    client_secret_ref  = "secret:gateway-clients/portal"
    pkce               = true
    scopes             = ["profile", "email"]
    redirect_uri_host  = "portal.example.com"
    mapped_identity    = "staff:{sub}"
    bearer_token_attrs = ["-*"]
    id_token_attrs     = ["+email", "-https://example.com/claims/hr/*", "+https://example.com/claims/*", "-*"]
  }
}
