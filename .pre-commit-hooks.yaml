# Hooks for repositories of indicator files. See docs/guides/command-line.md.
- &check
  id: threatintel-check
  name: threatintel check
  description: Shows what the changed indicator files give, and fails where a plan would.
  entry: threatintel check
  # pre-commit builds the program from its clone of this repository, so the module's path is never fetched.
  language: golang
  files: ^intel/
  exclude: (?i)(^|/)(\.|readme|licen[cs]e(\.|$))
  require_serial: true # One file can clear a value that another lists.
  verbose: true # The review is worth reading when it passes too.

- <<: *check
  id: threatintel-check-installed
  description: The same, with the threatintel that is on PATH.
  language: system
