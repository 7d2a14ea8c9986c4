# Everything but the version and the identity settings, which main.tf adds.
resource_servers:
  - path: /portal
    connection_type: tcp
    servers:
      - host: portal
        port: 8080

  - path: /api
    connection_type: tcp
    servers:
      - host: partner-api
        port: 8080
    identity:
      oauth: partners
