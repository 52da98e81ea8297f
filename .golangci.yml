version: "2"
run:
  build-tags: [bench, faults]
linters:
  enable: [bodyclose, errorlint, gocritic, nilnesserr, revive, unconvert, usetesting]
  exclusions:
    presets: [std-error-handling]
    rules:
      # Errors end in a question when they suggest a word, and start with a capital when they start with a name.
      - {linters: [revive, staticcheck], text: "error-strings|ST1005"}
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
