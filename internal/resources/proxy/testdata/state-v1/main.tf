resource "threatintel_proxy_config" "kept" {
  config_version = "24.12"
  documents      = { "policies.yaml" = file("policies.yaml") }
  config = {
    identity = {
      oidc = {
        discovery_endpoint = "https://id.example.com/.well-known/openid-configuration?k=hunter2"
        client_id          = "portal"
        client_secret      = "$PORTAL_SECRET"
      }
    }
    resource_servers = [{ path = "/portal", servers = [{ host = "portal", port = 8080 }] }]
  }
}

resource "threatintel_proxy_identity" "kept" {
  config_version = "24.12"
  base_yaml      = "# The rest of the gateway.\nserver:\n  http2: yes\n"
  oauth = [{
    name                   = "partner api"
    introspection_endpoint = "https://id.example.com/introspect?hmac=hunter2"
    client_secret_ref      = "secret:gateway/introspection"
    auth_method            = "CLIENT_SECRET_BASIC"
    headers                = [{ name = "X-Tenant", source = "text", value = "green" }, { name = "X-Host", source = "header", value_ref = "host" }]
  }]
  oidc_providers = [{
    discovery_endpoint = "https://id.example.com/.well-known/openid-configuration"
    client_id          = "portal"
    client_secret_ref  = "$PORTAL_SECRET"
    scopes             = ["Profile"]
    redirect_uri_host  = "portal.example.com"
    mapped_identity    = "staff:{sub}"
  }]
}
