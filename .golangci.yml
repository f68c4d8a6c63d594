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
  exclusions:
    # Only files with the standard "Code generated" line are left out.
    generated: strict

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
