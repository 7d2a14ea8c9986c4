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
      # Each folder may import only the folders that it lists, so a new package is covered by its folder's rule.
      rules:
        base:
          list-mode: lax
          files: ["**/internal/base/**", "!$test"]
          allow:
            - terraform-provider-threatintel/internal/base
          deny: &outside-terraform
            - pkg: terraform-provider-threatintel/internal
              desc: imports run one way; see the folders in DESIGN.md
            - pkg: github.com/hashicorp/terraform-plugin-framework
              desc: this folder works, and is tested, without Terraform
        indicator:
          list-mode: lax
          files: ["**/internal/indicator/**", "!$test"]
          allow:
            - terraform-provider-threatintel/internal/base
            - terraform-provider-threatintel/internal/indicator
          deny: *outside-terraform
        proxyconfig:
          list-mode: lax
          files: ["**/internal/proxyconfig/**", "!$test"]
          allow:
            - terraform-provider-threatintel/internal/base
            - terraform-provider-threatintel/internal/proxyconfig
          deny: *outside-terraform
        intake:
          list-mode: lax
          files: ["**/internal/intake/**", "!$test"]
          allow:
            - terraform-provider-threatintel/internal/base
            - terraform-provider-threatintel/internal/indicator
            - terraform-provider-threatintel/internal/intake
          deny: *outside-terraform
        client:
          list-mode: lax
          files: ["**/internal/client/**", "!$test"]
          allow:
            - terraform-provider-threatintel/internal/base
            - terraform-provider-threatintel/internal/indicator
            - terraform-provider-threatintel/internal/client
          deny: *outside-terraform
        exports:
          list-mode: lax
          files: ["**/internal/blocklist/**", "**/internal/stixexport/**", "!$test"]
          allow:
            - terraform-provider-threatintel/internal/base
            - terraform-provider-threatintel/internal/indicator
            - terraform-provider-threatintel/internal/intake
            - terraform-provider-threatintel/internal/client
            - terraform-provider-threatintel/internal/blocklist
            - terraform-provider-threatintel/internal/stixexport
          deny: *outside-terraform
        sandbox:
          list-mode: lax
          files: ["**/internal/testsupport/sandbox/**", "!$test"]
          deny:
            - pkg: terraform-provider-threatintel/internal
              desc: with shared code, the client and its stand-in could be wrong together
        tfutil:
          list-mode: lax
          files: ["**/internal/tfutil/**", "!$test"]
          allow:
            - terraform-provider-threatintel/internal/base
            - terraform-provider-threatintel/internal/indicator
            - terraform-provider-threatintel/internal/intake
            - terraform-provider-threatintel/internal/client
            - terraform-provider-threatintel/internal/tfutil
          deny:
            - pkg: terraform-provider-threatintel/internal
              desc: imports run one way; see the folders in DESIGN.md
        terraform-types:
          list-mode: lax
          files: ["**/internal/resources/**", "**/internal/datasources/**", "**/internal/functions/**", "!$test"]
          deny:
            - pkg: terraform-provider-threatintel/internal/provider
              desc: the provider imports its types
            - pkg: terraform-provider-threatintel/internal/datasources
              desc: what two kinds of type share belongs in tfutil or below
            - pkg: terraform-provider-threatintel/internal/functions
              desc: what two kinds of type share belongs in tfutil or below
        beside-resources:
          list-mode: lax
          files: ["**/internal/datasources/**", "**/internal/functions/**", "!$test"]
          deny:
            - pkg: terraform-provider-threatintel/internal/resources
              desc: what two kinds of type share belongs in tfutil or below
        released:
          list-mode: lax
          files: ["**/internal/**", "!**/internal/testsupport/**", "!$test"]
          deny:
            - pkg: terraform-provider-threatintel/internal/testsupport
              desc: test support stays out of the released binary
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
