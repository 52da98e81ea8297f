# Run through `make dist`, which sets VERSION.
version: 2
project_name: keeptime

snapshot:
  version_template: "{{ .Env.VERSION }}"

before:
  hooks: [make share]

builds:
  - &program
    id: reconcile
    binary: reconcile
    main: ./cmd/reconcile
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    tags: [urfave_cli_no_docs, gomailnotpl]
    ldflags: ["-s -w -X keeptime/internal/cli.release={{ .Version }}"]
  - {<<: *program, id: heartbeat, binary: heartbeat, main: ./cmd/heartbeat}
  - {<<: *program, id: remind, binary: remind, main: ./cmd/remind}
  - {<<: *program, id: keeptime-remind, binary: keeptime-remind, main: ./cmd/remind}
  - {<<: *program, id: obligations-check, binary: obligations-check, main: ./cmd/obligations-check}
  - {<<: *program, id: pulse-poll, binary: pulse-poll, main: ./cmd/pulse-poll}
  - {<<: *program, id: keeptime-mcp, binary: keeptime-mcp, main: ./cmd/keeptime-mcp}

archives:
  - ids: [reconcile, heartbeat, remind, obligations-check, pulse-poll, keeptime-mcp]
    wrap_in_directory: true
    format_overrides: [{goos: windows, formats: [zip]}]
    files: [LICENSE, README.md, CHANGELOG.md, keeptime.schema.json, obligations.schema.json, docs, examples, share, "skills/*/SKILL.md"]

nfpms:
  - formats: [deb]
    maintainer: The Keeptime authors
    description: Keeps an AI agent's background routine running, in cron or OpenClaw
    license: MIT
    section: admin
    recommends: [cron | cron-daemon]
    # Debian's calendar has /usr/bin/remind. scripts/deb-link-remind says how the two live together.
    ids: [reconcile, heartbeat, keeptime-remind, obligations-check, pulse-poll, keeptime-mcp]
    scripts: {postinstall: scripts/deb-link-remind, preremove: scripts/deb-link-remind}
    deb: {triggers: {interest_noawait: [/usr/bin/remind]}}
    contents:
      - {src: LICENSE, dst: /usr/share/doc/keeptime/copyright}
      - {src: README.md, dst: /usr/share/doc/keeptime/README.md}
      - {src: CHANGELOG.md, dst: /usr/share/doc/keeptime/CHANGELOG.md}
      - {src: docs, dst: /usr/share/doc/keeptime/docs}
      - {src: examples, dst: /usr/share/doc/keeptime/examples}
      - {src: keeptime.schema.json, dst: /usr/share/keeptime/keeptime.schema.json}
      - {src: obligations.schema.json, dst: /usr/share/keeptime/obligations.schema.json}
      - {src: skills/keeptime-obligations, dst: /usr/share/keeptime/skills/keeptime-obligations, type: tree}
      - {src: skills/keeptime-pulse, dst: /usr/share/keeptime/skills/keeptime-pulse, type: tree}
      - {src: skills/keeptime-rhythm, dst: /usr/share/keeptime/skills/keeptime-rhythm, type: tree}
      - {src: share/man/man1/remind.1, dst: /usr/share/man/man1/keeptime-remind.1}
      - {src: share/bash-completion/completions/remind, dst: /usr/share/keeptime/completions/remind.bash}
      - {src: share/fish/vendor_completions.d/remind.fish, dst: /usr/share/keeptime/completions/remind.fish}
      - {src: share/zsh/site-functions/_remind, dst: /usr/share/keeptime/completions/remind.zsh}
      - {src: "share/man/man1/{reconcile,heartbeat,obligations-check,pulse-poll,keeptime-mcp}.1", dst: /usr/share/man/man1/}
      - {src: "share/bash-completion/completions/{reconcile,heartbeat,obligations-check,pulse-poll,keeptime-mcp}", dst: /usr/share/bash-completion/completions/}
      - {src: "share/fish/vendor_completions.d/{reconcile,heartbeat,obligations-check,pulse-poll,keeptime-mcp}.fish", dst: /usr/share/fish/vendor_completions.d/}
      - {src: "share/zsh/site-functions/_{reconcile,heartbeat,obligations-check,pulse-poll,keeptime-mcp}", dst: /usr/share/zsh/vendor-completions/}

checksum:
  name_template: checksums.txt
