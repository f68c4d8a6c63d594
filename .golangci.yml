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
      # These return a diagnostic that is already recorded, for chaining, not a failure.
      exclude-functions:
        - (*github.com/joingen/joingen/internal/diag.Diagnostic).Relate
        - (*github.com/joingen/joingen/internal/diag.Diagnostic).WithHint
        - (*github.com/joingen/joingen/lang/internal/check.checker).errorf
        - (*github.com/joingen/joingen/lang/internal/check.checker).report
        - (*github.com/joingen/joingen/lang/internal/check.checker).suggest
        - (*github.com/joingen/joingen/lang/internal/check.problem).mismatch
  exclusions:
    # Only files with the standard "Code generated" line are left out.
    generated: strict
    rules:
      # Two more of the above, which errcheck cannot name since they are not methods.
      - linters: [errcheck]
        path: lang/internal/check/
        source: '^\s*(declaredAs|listOverloads)\('

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
