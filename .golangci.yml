version: "2"

run:
  build-tags: [live, soak]

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
  exclusions:
    presets: [std-error-handling]
  settings:
    misspell:
      ignore-rules: [pointure, internationaly, recieved, waht] # French for a shoe size, and slips that search must forgive
    # Imports point one way:
    #   transport → tool ← tool sets → Store → conversation, checkout → order, cart → catalog
    depguard:
      rules:
        tool:
          list-mode: lax
          files: ["${base-path}/tool/*.go", "${base-path}/tool/internal/schema/**", "!$test"]
          allow: [github.com/storetools/storetools/internal, github.com/storetools/storetools/tool/internal/schema]
          deny:
            - { pkg: github.com/storetools/storetools, desc: tool knows nothing of stores }
            - { pkg: github.com/modelcontextprotocol, desc: tool knows nothing of MCP }
        transport:
          list-mode: lax
          files: ["${base-path}/transport/**", "!$test"]
          allow:
            - github.com/storetools/storetools/tool$
            - github.com/storetools/storetools/transport
            - github.com/storetools/storetools/internal
          deny:
            - { pkg: github.com/storetools/storetools, desc: a transport sees only the Registry }
        toolsets:
          list-mode: lax
          files: ["${base-path}/tool/**", "!$test"]
          deny:
            - { pkg: github.com/storetools/storetools/backend, desc: a tool set reaches a backend through Store }
            - { pkg: github.com/storetools/storetools/transport, desc: a tool set knows no transport }
        domain:
          list-mode: lax
          files: ["${base-path}/*.go", "${base-path}/cart/**", "${base-path}/conversation/**", "!$test"]
          deny:
            - { pkg: github.com/storetools/storetools/backend, desc: the domain declares interfaces for backends }
            - { pkg: github.com/storetools/storetools/tool, desc: the domain knows no tools }
            - { pkg: github.com/storetools/storetools/transport, desc: the domain knows no transport }
        below-store:
          list-mode: lax
          files: ["${base-path}/cart/**", "${base-path}/conversation/**", "!$test"]
          deny:
            - { pkg: github.com/storetools/storetools$, desc: Store is above the domain packages }
        shared:
          list-mode: lax
          files: ["${base-path}/internal/{guard,guess,jsonenc,keylock,outbox,panics,plaintext,quota,search,ucp,visitor,wait}/*.go", "!$test"]
          deny:
            - { pkg: github.com/storetools/storetools$, desc: a shared package is below all that share it }
            - { pkg: github.com/storetools/storetools/backend, desc: a shared package is below all that share it }
            - { pkg: github.com/storetools/storetools/conversation, desc: a shared package is below all that share it }
            - { pkg: github.com/storetools/storetools/tool, desc: a shared package is below all that share it }
            - { pkg: github.com/storetools/storetools/transport, desc: a shared package is below all that share it }
        test-doubles:
          list-mode: lax
          files: ["!$test", "!${base-path}/examples/**", "!**/*test/**", "!${base-path}/internal/{alltools,fakeshopify}/**"]
          deny:
            - { pkg: github.com/storetools/storetools/cart/paytest, desc: production code takes no test payments }
        cart:
          list-mode: lax
          files: ["${base-path}/cart/**", "!$test"]
          deny:
            - { pkg: github.com/storetools/storetools/conversation, desc: conversation is above cart }
        catalog:
          list-mode: lax
          files: ["${base-path}/catalog/**", "!$test"]
          allow:
            - github.com/storetools/storetools/catalog
            - github.com/storetools/storetools/internal
          deny:
            - { pkg: github.com/storetools/storetools, desc: catalog is the lowest layer }
        backend:
          list-mode: lax
          files: ["${base-path}/backend/**", "!$test"]
          deny:
            - { pkg: github.com/storetools/storetools/tool, desc: a backend knows no tools }
            - { pkg: github.com/storetools/storetools/transport, desc: a backend knows no transport }

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
