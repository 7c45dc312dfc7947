version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gochecknoinits
    - gocritic
    - intrange
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions: # closing what was only read, or a world whose result is in hand; telling a person or a peer
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        - (net.Conn).Close
        - (net.Listener).Close
        - (*net.TCPListener).Close
        - (*os.File).Close
        - (io.Closer).Close
        - (io/fs.File).Close
        - (*github.com/lsd/lsd/internal/table.Table).Close
        - (*github.com/lsd/lsd/pkg/trace.Reader).Close
        - (*github.com/lsd/lsd/pkg/replay.Player).Close
        - (*github.com/lsd/lsd/pkg/runtime.World).Close
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,*testing.B,testing.TB"}]
        - name: error-strings
        - name: indent-error-flow
        - name: superfluous-else
        - name: unreachable-code
        - name: var-naming
    depguard:
      rules:
        arrow:
          files: ["!**/internal/table/**"]
          deny:
            - {pkg: github.com/apache/arrow-go, desc: Arrow stays in internal/table}
        # Imports point down the table in docs/architecture.md. Each rule keeps
        # a layer, and all below it, from importing the layer just above.
        below-cmd:
          files: ["!$test", "**/pkg/cli/**", "**/pkg/lsdtest/**", "**/internal/serve/**", "**/internal/export/**", "**/internal/describe/**", "**/internal/report/**", "**/pkg/replay/**", "**/pkg/systems/**", "**/internal/systems/**", "**/internal/playhead/**", "**/internal/roster/**", "**/internal/expr/**", "**/internal/joint/**", "**/pkg/physics/**", "**/pkg/runtime/**", "**/pkg/trace/**", "**/pkg/state/**", "**/pkg/scene/**", "**/internal/table/**", "**/pkg/mesh/**", "**/internal/gltf/**", "**/internal/collide/**", "**/internal/lanes/**", "**/pkg/ecs/**", "**/pkg/geom/**", "**/pkg/fault/**"]
          deny:
            - {pkg: github.com/lsd/lsd/cmd, desc: imports point down}
        below-pkg-cli:
          files: ["!$test", "**/pkg/lsdtest/**", "**/internal/serve/**", "**/internal/export/**", "**/internal/describe/**", "**/internal/report/**", "**/pkg/replay/**", "**/pkg/systems/**", "**/internal/systems/**", "**/internal/playhead/**", "**/internal/roster/**", "**/internal/expr/**", "**/internal/joint/**", "**/pkg/physics/**", "**/pkg/runtime/**", "**/pkg/trace/**", "**/pkg/state/**", "**/pkg/scene/**", "**/internal/table/**", "**/pkg/mesh/**", "**/internal/gltf/**", "**/internal/collide/**", "**/internal/lanes/**", "**/pkg/ecs/**", "**/pkg/geom/**", "**/pkg/fault/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/cli, desc: imports point down}
        below-pkg-lsdtest:
          files: ["!$test", "**/internal/serve/**", "**/internal/export/**", "**/internal/describe/**", "**/internal/report/**", "**/pkg/replay/**", "**/pkg/systems/**", "**/internal/systems/**", "**/internal/playhead/**", "**/internal/roster/**", "**/internal/expr/**", "**/internal/joint/**", "**/pkg/physics/**", "**/pkg/runtime/**", "**/pkg/trace/**", "**/pkg/state/**", "**/pkg/scene/**", "**/internal/table/**", "**/pkg/mesh/**", "**/internal/gltf/**", "**/internal/collide/**", "**/internal/lanes/**", "**/pkg/ecs/**", "**/pkg/geom/**", "**/pkg/fault/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/lsdtest, desc: imports point down}
        below-internal-export:
          files: ["!$test", "**/pkg/replay/**", "**/pkg/systems/**", "**/internal/systems/**", "**/internal/playhead/**", "**/internal/roster/**", "**/internal/expr/**", "**/internal/joint/**", "**/pkg/physics/**", "**/pkg/runtime/**", "**/pkg/trace/**", "**/pkg/state/**", "**/pkg/scene/**", "**/internal/table/**", "**/pkg/mesh/**", "**/internal/gltf/**", "**/internal/collide/**", "**/internal/lanes/**", "**/pkg/ecs/**", "**/pkg/geom/**", "**/pkg/fault/**"]
          deny:
            - {pkg: github.com/lsd/lsd/internal/serve, desc: imports point down}
            - {pkg: github.com/lsd/lsd/internal/export, desc: imports point down}
            - {pkg: github.com/lsd/lsd/internal/describe, desc: imports point down}
            - {pkg: github.com/lsd/lsd/internal/report, desc: imports point down}
        below-pkg-replay:
          files: ["!$test", "**/pkg/systems/**", "**/internal/systems/**", "**/internal/playhead/**", "**/internal/roster/**", "**/internal/expr/**", "**/internal/joint/**", "**/pkg/physics/**", "**/pkg/runtime/**", "**/pkg/trace/**", "**/pkg/state/**", "**/pkg/scene/**", "**/internal/table/**", "**/pkg/mesh/**", "**/internal/gltf/**", "**/internal/collide/**", "**/internal/lanes/**", "**/pkg/ecs/**", "**/pkg/geom/**", "**/pkg/fault/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/replay, desc: imports point down}
        below-pkg-systems:
          files: ["!$test", "**/internal/systems/**", "**/internal/playhead/**", "**/internal/roster/**", "**/internal/expr/**", "**/internal/joint/**", "**/pkg/physics/**", "**/pkg/runtime/**", "**/pkg/trace/**", "**/pkg/state/**", "**/pkg/scene/**", "**/internal/table/**", "**/pkg/mesh/**", "**/internal/gltf/**", "**/internal/collide/**", "**/internal/lanes/**", "**/pkg/ecs/**", "**/pkg/geom/**", "**/pkg/fault/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/systems, desc: imports point down}
        below-internal-systems:
          files: ["!$test", "**/internal/playhead/**", "**/internal/roster/**", "**/internal/expr/**", "**/internal/joint/**", "**/pkg/physics/**", "**/pkg/runtime/**", "**/pkg/trace/**", "**/pkg/state/**", "**/pkg/scene/**", "**/internal/table/**", "**/pkg/mesh/**", "**/internal/gltf/**", "**/internal/collide/**", "**/internal/lanes/**", "**/pkg/ecs/**", "**/pkg/geom/**", "**/pkg/fault/**"]
          deny:
            - {pkg: github.com/lsd/lsd/internal/systems, desc: imports point down}
        below-pkg-runtime:
          files: ["!$test", "**/pkg/trace/**", "**/pkg/state/**", "**/pkg/scene/**", "**/internal/table/**", "**/pkg/mesh/**", "**/internal/gltf/**", "**/internal/collide/**", "**/internal/lanes/**", "**/pkg/ecs/**", "**/pkg/geom/**", "**/pkg/fault/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/runtime, desc: imports point down}
        below-pkg-trace:
          files: ["!$test", "**/pkg/state/**", "**/pkg/scene/**", "**/internal/table/**", "**/pkg/mesh/**", "**/internal/gltf/**", "**/internal/collide/**", "**/internal/lanes/**", "**/pkg/ecs/**", "**/pkg/geom/**", "**/pkg/fault/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/trace, desc: imports point down}
        below-pkg-state:
          files: ["!$test", "**/pkg/scene/**", "**/internal/table/**", "**/pkg/mesh/**", "**/internal/gltf/**", "**/internal/collide/**", "**/internal/lanes/**", "**/pkg/ecs/**", "**/pkg/geom/**", "**/pkg/fault/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/state, desc: imports point down}
        below-pkg-scene:
          files: ["!$test", "**/internal/table/**", "**/pkg/mesh/**", "**/internal/gltf/**", "**/internal/collide/**", "**/internal/lanes/**", "**/pkg/ecs/**", "**/pkg/geom/**", "**/pkg/fault/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/scene, desc: imports point down}
        below-internal-table:
          files: ["!$test", "**/pkg/ecs/**", "**/pkg/geom/**", "**/pkg/fault/**"]
          deny:
            - {pkg: github.com/lsd/lsd/internal/table, desc: imports point down}
            - {pkg: github.com/lsd/lsd/pkg/mesh, desc: imports point down}
        below-pkg-ecs:
          files: ["!$test", "**/pkg/geom/**", "**/pkg/fault/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/ecs, desc: imports point down}
        no-format:
          files: ["!$test", "**/pkg/runtime/**", "**/internal/systems/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/trace, desc: the runtime and the systems know no file format}

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/lsd/lsd]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
