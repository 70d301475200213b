version: "2"

run:
  relative-path-mode: wd
  allow-parallel-runners: true

linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, forbidigo, nolintlint, unconvert]
  exclusions:
    presets: [std-error-handling]
  settings:
    forbidigo:
      forbid:
        - pattern: ^(t|b|f|tb)\.Skip(f|Now)?$
          msg: a test whose needs are missing must fail
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        shared:
          list-mode: lax
          files: ["${base-path}/shared/**"]
          allow: [github.com/dshplugins/dsh-plugins/shared]
          deny: &siblings
            - pkg: github.com/dshplugins/dsh-plugins/
              desc: shared knows no plugin, and plugins never import each other
        agentext:
          list-mode: lax
          files: ["${base-path}/agentext/**"]
          allow: [github.com/dshplugins/dsh-plugins/shared, github.com/dshplugins/dsh-plugins/agentext]
          deny: *siblings
        githubsearch:
          list-mode: lax
          files: ["${base-path}/githubsearch/**"]
          allow: [github.com/dshplugins/dsh-plugins/shared, github.com/dshplugins/dsh-plugins/githubsearch]
          deny: *siblings
        githubtoolkit:
          list-mode: lax
          files: ["${base-path}/githubtoolkit/**"]
          allow: [github.com/dshplugins/dsh-plugins/shared, github.com/dshplugins/dsh-plugins/githubtoolkit]
          deny: *siblings
        prgate:
          list-mode: lax
          files: ["${base-path}/prgate/**"]
          allow: [github.com/dshplugins/dsh-plugins/shared, github.com/dshplugins/dsh-plugins/prgate]
          deny: *siblings
        secrets:
          list-mode: lax
          files: ["${base-path}/secrets/**"]
          allow: [github.com/dshplugins/dsh-plugins/shared, github.com/dshplugins/dsh-plugins/secrets]
          deny: *siblings

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
