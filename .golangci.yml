version: "2"
run:
  build-tags: [bench, faults]
linters:
  enable: [bodyclose, depguard, errorlint, gocritic, nilnesserr, revive, unconvert, usetesting]
  settings:
    depguard:
      # Which package may import which. A pkg is a prefix; in lax mode, whatever is not denied is allowed.
      rules:
        heartbeat:
          list-mode: lax
          files: ["**/internal/heartbeat/**"]
          deny:
            - {pkg: keeptime/internal/remind, desc: features do not import one another}
            - {pkg: keeptime/internal/obligation, desc: features do not import one another}
            - {pkg: keeptime/internal/pulse, desc: features do not import one another}
        remind:
          list-mode: lax
          files: ["**/internal/remind/**"]
          deny:
            - {pkg: keeptime/internal/heartbeat, desc: features do not import one another}
            - {pkg: keeptime/internal/obligation, desc: features do not import one another}
            - {pkg: keeptime/internal/pulse, desc: features do not import one another}
        obligation:
          list-mode: lax
          files: ["**/internal/obligation/**"]
          deny:
            - {pkg: keeptime/internal/heartbeat, desc: features do not import one another}
            - {pkg: keeptime/internal/remind, desc: features do not import one another}
            - {pkg: keeptime/internal/pulse, desc: features do not import one another}
        pulse:
          list-mode: lax
          files: ["**/internal/pulse/**"]
          deny:
            - {pkg: keeptime/internal/heartbeat, desc: features do not import one another}
            - {pkg: keeptime/internal/remind, desc: features do not import one another}
            - {pkg: keeptime/internal/obligation, desc: features do not import one another}
        shared-text:
          list-mode: lax
          files: ["**/internal/pulse/shared/**"]
          deny:
            - {pkg: keeptime/internal/pulse/project, desc: an answer is made from approved text alone}
            - {pkg: keeptime/internal/base/safefile, desc: an answer is made from approved text alone}
            - {pkg: keeptime/internal/base/yamlfile, desc: an answer is made from approved text alone}
            - {pkg: os, desc: an answer is made from approved text alone}
        below-features:
          list-mode: lax
          files: ["**/internal/tick/**", "**/internal/config/**", "**/internal/state/**", "**/internal/delivery/**", "**/internal/owner/**"]
          deny:
            - {pkg: keeptime/internal/heartbeat, desc: shared packages import no feature}
            - {pkg: keeptime/internal/remind, desc: shared packages import no feature}
            - {pkg: keeptime/internal/obligation, desc: shared packages import no feature}
            - {pkg: keeptime/internal/pulse, desc: shared packages import no feature}
            - {pkg: keeptime/internal/reconcile, desc: shared packages import no feature}
        base:
          list-mode: lax
          files: ["**/internal/base/**", "!$test"]
          allow: [keeptime/internal/base/]
          deny:
            - {pkg: keeptime/, desc: base imports nothing above it}
        schedule:
          list-mode: lax
          files: ["**/internal/schedule/**", "!$test"]
          allow: [keeptime/internal/base/text$]
          deny:
            - {pkg: keeptime/, desc: schedule is pure}
            - {pkg: io/ioutil, desc: schedule is pure}
            - {pkg: log, desc: schedule is pure}
            - {pkg: math/rand, desc: schedule is pure}
            - {pkg: net, desc: schedule is pure}
            - {pkg: os, desc: schedule is pure}
            - {pkg: syscall, desc: schedule is pure}
        english:
          list-mode: lax
          files: ["**/internal/english/**", "!$test"]
          allow: [keeptime/internal/base/text$, keeptime/internal/schedule$, keeptime/internal/english]
          deny:
            - {pkg: keeptime/, desc: english is pure}
            - {pkg: io/ioutil, desc: english is pure}
            - {pkg: log, desc: english is pure}
            - {pkg: math/rand, desc: english is pure}
            - {pkg: net, desc: english is pure}
            - {pkg: os, desc: english is pure}
            - {pkg: syscall, desc: english is pure}
        # The final slash matches every package beneath adapters, so a new host needs no edit here.
        hosts:
          list-mode: lax
          files: ["$all", "!$test", "!**/internal/hosts/**", "!**/reconciletest/**"]
          deny:
            - {pkg: keeptime/adapters/, desc: only internal/hosts imports a host}
        config:
          list-mode: lax
          files: ["**/internal/config/**", "**/internal/state/**", "!$test"]
          deny:
            - {pkg: keeptime/internal/hosts, desc: config and state know no host or sender}
            - {pkg: keeptime/internal/delivery/sender, desc: config and state know no host or sender}
        mcp:
          list-mode: lax
          files: ["$all", "!$test", "!**/internal/mcp/**", "!**/cmd/keeptime-mcp/**"]
          deny:
            - {pkg: github.com/modelcontextprotocol, desc: only keeptime-mcp pays for the SDK's start-up}
            - {pkg: keeptime/internal/mcp, desc: only keeptime-mcp pays for the SDK's start-up}
        image:
          list-mode: lax
          files: ["$all", "!**/scripts/image/**"]
          deny:
            - {pkg: github.com/google/go-containerregistry, desc: only the builder of the image needs it}
        urfave:
          list-mode: lax
          files: ["$all", "!**/internal/cli/**"]
          deny:
            - {pkg: github.com/urfave/cli, desc: only internal/cli imports urfave/cli}
        reconcile:
          list-mode: lax
          files: ["**/internal/reconcile/**", "!**/internal/reconcile/report/**"]
          deny:
            - {pkg: keeptime/internal/cli, desc: reconcile returns data and reconcile/report renders it}
        obligation-subpackages:
          list-mode: lax
          files: ["$all", "!**/internal/obligation/**", "!**/cmd/obligations-check/**", "!**/cmd/keeptime-mcp/**", "!**/internal/mcp/**", "!**/internal/move/**", "!**/cmd/reconcile/report.go"]
          deny:
            - {pkg: keeptime/internal/obligation/, desc: only obligation and its command import its subpackages}
        pulse-subpackages:
          list-mode: lax
          files: ["$all", "!**/internal/pulse/**", "!**/cmd/pulse-poll/**", "!**/internal/mcp/**"]
          deny:
            - {pkg: keeptime/internal/pulse/, desc: only pulse and its command import its subpackages}
  exclusions:
    presets: [std-error-handling]
    rules:
      # Errors end in a question when they suggest a word, and start with a capital when they start with a name.
      - {linters: [revive, staticcheck], text: "error-strings|ST1005"}
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
