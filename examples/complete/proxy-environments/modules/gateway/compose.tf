locals {
  compose = {
    services = {
      (var.name) = {
        image       = var.image
        ports       = ["8443:8443"]
        labels      = local.restart_labels
        environment = { for name in local.gateway.referenced_env : name => format("$${%s:?is not set}", name) }
        volumes     = [for file in local.gateway.referenced_files : "./files/${file}:${local.config_folder}/${file}:ro"]
        configs     = [{ source = "gateway", target = "${local.config_folder}/config.yaml" }]
      }
    }
    # Compose would fill in each $NAME itself, and so write the secret into the document. A doubled $ stops that.
    configs = { gateway = { content = replace(local.gateway.yaml, "$", "$$") } }
  }
}

output "compose_file" {
  description = "A compose file, or null if the document reads a Kubernetes secret."
  sensitive   = true
  value       = length(local.gateway.referenced_secrets) == 0 ? yamlencode(local.compose) : null
}
