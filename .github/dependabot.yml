version: 2
updates:
  - package-ecosystem: gomod
    directory: /
    schedule:
      interval: weekly
    groups:
      # These share the plugin protocol, and build only in versions that match.
      terraform:
        patterns: ["github.com/hashicorp/terraform-plugin-*"]
      others:
        patterns: ["*"]
        update-types: [minor, patch]

  - package-ecosystem: github-actions
    # The examples' workflows are copied by users, so they are kept current too.
    directories: ["/", "/examples/complete/*/.github/workflows"]
    schedule:
      interval: weekly
    groups:
      actions:
        patterns: ["*"]
