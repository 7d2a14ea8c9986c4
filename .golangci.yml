version: "2"

run:
  tests: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forcetypeassert
    - gocritic
    - gosec
    - misspell
    - noctx
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    depguard:
      rules:
        domain:
          files:
            - "**/internal/blocklist/*.go"
            - "**/internal/client/*.go"
            - "**/internal/indicator/*.go"
            - "**/internal/intake/indicatorfile/*.go"
            - "**/internal/proxyconfig/*.go"
            - "**/internal/intake/format/stix/*.go"
            - "**/internal/intake/finding/*.go"
            - "**/internal/intake/holdback/*.go"
            - "**/internal/intake/*.go"
            - "**/internal/base/parallel/*.go"
            - "**/internal/base/radix/*.go"
            - "**/internal/base/textcode/*.go"
            - "**/internal/indicator/tlp/*.go"
            - "**/internal/intake/typed/*.go"
            - "**/internal/base/jsonwalk/*.go"
            - "**/internal/base/xmlwalk/*.go"
            - "**/internal/intake/format/misp/*.go"
            - "**/internal/intake/format/openioc/*.go"
            - "**/internal/client/taxii/*.go"
            - "**/internal/base/memo/*.go"
            - "**/internal/client/transport/*.go"
            - "**/internal/client/wire/*.go"
            - "**/internal/indicator/keyledger/*.go"
          deny:
            - pkg: github.com/hashicorp/terraform-plugin-framework
              desc: these rules are tested without Terraform
        sandbox:
          files:
            - "**/internal/testsupport/sandbox/*.go"
            - "!$test"
          deny:
            - pkg: terraform-provider-threatintel/internal/client
              desc: with shared types, the client and its stand-in could be wrong together
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - terraform-provider-threatintel

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
