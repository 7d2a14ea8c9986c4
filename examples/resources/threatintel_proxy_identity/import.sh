# The id is the path of the proxy's YAML file. Literal secrets and the rest of
# the document are not imported; a warning names each thing to supply again.
terraform import threatintel_proxy_identity.gateway proxy.yaml
