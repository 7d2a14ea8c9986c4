# The file names are those that the Terraform and OpenTofu registries require.
version: 2
project_name: terraform-provider-threatintel

builds:
  - &provider
    id: provider
    binary: "{{ .ProjectName }}_v{{ .Version }}"
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
  - <<: *provider
    id: program
    main: ./cmd/threatintel
    binary: threatintel

archives:
  - id: provider
    ids: [provider]
    formats: [zip]
    name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
  # Another name and another format, so that no registry takes it for a provider.
  - id: program
    ids: [program]
    formats: [tar.gz]
    name_template: "threatintel_{{ .Version }}_{{ .Os }}_{{ .Arch }}"

# The registries read every line of this file as a provider's, so the program's archives are signed one by one instead.
checksum:
  ids: [provider]
  name_template: "{{ .ProjectName }}_{{ .Version }}_SHA256SUMS"
  algorithm: sha256
  extra_files: &manifest
    - glob: terraform-registry-manifest.json
      name_template: "{{ .ProjectName }}_{{ .Version }}_manifest.json"

signs:
  - &signature
    id: provider
    artifacts: checksum
    cmd: scripts/sign.sh
    args: ["${artifact}", "${signature}"]
    output: true
  - <<: *signature
    id: program
    artifacts: archive
    ids: [program]

# No suffix, since init passes over a pre-release unless the configuration names it exactly.
snapshot:
  version_template: "{{ incminor .Version }}"

release:
  # Named here, so that checks and snapshots need no git remote.
  github:
    owner: '{{ envOrDefault "GITHUB_REPOSITORY_OWNER" "local" }}'
    name: terraform-provider-threatintel
  prerelease: auto
  extra_files: *manifest

changelog:
  sort: asc
