locals {
  config_secret = {
    apiVersion = "v1"
    kind       = "Secret"
    metadata   = { name = "${var.name}-config" }
    data       = { "config.yaml" = base64encode(local.gateway.yaml) }
  }

  container = {
    name         = "gateway"
    image        = var.image
    ports        = [{ containerPort = 8443 }]
    volumeMounts = [{ name = "config", mountPath = local.config_folder, readOnly = true }]
    env = [for name in local.gateway.referenced_env : {
      name      = name
      valueFrom = { secretKeyRef = { name = "${var.name}-env", key = name } }
    }]
  }

  # A secret's key cannot hold a slash, so tls/server.pem is stored as tls_server.pem.
  file_items = [for file in local.gateway.referenced_files : { key = replace(file, "/", "_"), path = file }]

  deployment = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = var.name }
    spec = {
      selector = { matchLabels = { app = var.name } }
      template = {
        metadata = { labels = { app = var.name }, annotations = local.restart_labels }
        spec = {
          serviceAccountName = var.name
          containers         = [local.container]
          volumes = [{
            name = "config"
            projected = {
              sources = [
                { secret = { name = local.config_secret.metadata.name } },
                { secret = { name = "${var.name}-files", items = local.file_items } },
              ]
            }
          }]
        }
      }
    }
  }

  # The proxy fetches each secret:name/key from the Kubernetes API itself.
  secret_access = [
    { apiVersion = "v1", kind = "ServiceAccount", metadata = { name = var.name } },
    {
      apiVersion = "rbac.authorization.k8s.io/v1"
      kind       = "Role"
      metadata   = { name = var.name }
      rules = [for name in distinct([for secret in local.gateway.referenced_secrets : split("/", secret)[0]]) : {
        apiGroups = [""], resources = ["secrets"], resourceNames = [name], verbs = ["get"]
      }]
    },
    {
      apiVersion = "rbac.authorization.k8s.io/v1"
      kind       = "RoleBinding"
      metadata   = { name = var.name }
      roleRef    = { apiGroup = "rbac.authorization.k8s.io", kind = "Role", name = var.name }
      subjects   = [{ kind = "ServiceAccount", name = var.name }]
    },
  ]
}

output "manifest" {
  description = "The Kubernetes objects, for kubectl apply."
  sensitive   = true
  value       = join("---\n", [for object in concat(local.secret_access, [local.config_secret, local.deployment]) : yamlencode(object)])
}
