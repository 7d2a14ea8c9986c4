variable "secret_versions" {
  description = "By environment, the version of each secret that has been rotated. Raising one restarts that environment's proxy."
  type        = map(map(string))
  default     = {}
}

locals {
  # Only what differs. The rest is in modules/gateway/documents.
  environments = {
    dev = {
      domain       = "dev.example.com"
      applications = { portal = ["portal"], reports = ["reports"] }
      extra        = { logging = { tracing = [{ component = "pdweb.debug", file_name = "debug.log", level = 2 }] } }
    }
    staging = {
      domain       = "staging.example.com"
      applications = { portal = ["portal"], reports = ["reports"] }
      extra        = { logging = { json_logging = true } }
    }
    production = {
      domain       = "example.com"
      applications = { portal = ["portal-a", "portal-b"], reports = ["reports"] }
      extra = {
        logging = { json_logging = true, components = ["audit.authn", "audit.azn"] }
        services = {
          redis = {
            default_collection = "shared"
            collections = [{
              name    = "shared"
              servers = [{ name = "redis", host = "redis", password = "secret:redis/password" }]
            }]
          }
        }
      }
    }
  }
}

module "gateway" {
  source   = "./modules/gateway"
  for_each = local.environments

  name            = "gateway-${each.key}"
  domain          = each.value.domain
  applications    = each.value.applications
  extra           = each.value.extra
  secret_versions = lookup(var.secret_versions, each.key, {})
}

output "manifests" {
  description = "By environment, the Kubernetes objects, for kubectl apply."
  sensitive   = true
  value       = { for name, gateway in module.gateway : name => gateway.manifest }
}

output "compose_files" {
  description = "By environment, the compose file. Null for one that reads a Kubernetes secret."
  sensitive   = true
  value       = { for name, gateway in module.gateway : name => gateway.compose_file }
}

output "restarts" {
  description = "By environment, the labels whose change restarts the proxy. The plan thus names the environment that a rotation restarts."
  value       = { for name, gateway in module.gateway : name => gateway.restart_labels }

  precondition {
    condition     = length(setsubtract(keys(var.secret_versions), keys(local.environments))) == 0
    error_message = "secret_versions names an environment other than ${join(", ", keys(local.environments))}."
  }
}

output "references" {
  description = "By environment, what must exist before the proxy starts."
  value       = { for name, gateway in module.gateway : name => gateway.references }
}
