version: "2"

run:
  tests: true

linters:
  default: standard
  enable:
    - bidichk
    - copyloopvar
    - errorlint
    - gocheckcompilerdirectives
    - misspell
  settings:
    errcheck:
      # These return their receiver for chaining, not a failure.
      exclude-functions:
        - (*github.com/joingen/joingen/internal/diag.Diagnostic).Relate
        - (*github.com/joingen/joingen/internal/diag.Diagnostic).WithHint
  exclusions:
    # Only files with the standard "Code generated" line are left out.
    generated: strict

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
