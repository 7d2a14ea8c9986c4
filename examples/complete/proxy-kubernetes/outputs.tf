output "manifest" {
  description = "A Secret that holds the proxy's document, for kubectl apply."
  sensitive   = true
  value = yamlencode({
    apiVersion = "v1"
    kind       = "Secret"
    metadata   = { name = "gateway-config", namespace = var.namespace }
    data       = { "config.yaml" = base64encode(threatintel_proxy_identity.gateway.yaml) }
  })
}

output "restart_patch" {
  description = "A patch that restarts the proxy's pods if, and only if, the document changed."
  value = jsonencode({
    spec = { template = { metadata = { annotations = { "checksum/config" = threatintel_proxy_identity.gateway.sha256 } } } }
  })
}

output "required_secrets" {
  description = "The Kubernetes secrets, as name/key, that must exist before the proxy starts."
  value       = threatintel_proxy_identity.gateway.referenced_secrets
}

output "redirect_uri" {
  description = "The URI to register for the portal client at the OpenID provider."
  value       = threatintel_proxy_identity.gateway.redirect_uri
}
