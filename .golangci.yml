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
        - (*github.com/lsd/lsd/internal/formats/table.Table).Close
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
          files: ["!**/internal/formats/table/**"]
          deny:
            - {pkg: github.com/apache/arrow-go, desc: Arrow stays in internal/formats/table}
        # Imports point down the table in docs/architecture.md: each rule keeps
        # every layer below a row from importing that row.
        below-cmd:
          files: ["!$test", "**/pkg/{cli,lsdtest,rollback,replay,systems,physics,runtime,render,trace,state,scene,mesh,ecs,geom,fault}/**", "**/internal/{outputs,systems,expr,physics,pictures,formats,base}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/cmd, desc: imports point down}
        below-cli:
          files: ["!$test", "**/pkg/{lsdtest,rollback,replay,systems,physics,runtime,render,trace,state,scene,mesh,ecs,geom,fault}/**", "**/internal/{outputs,systems,expr,physics,pictures,formats,base}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/cli, desc: imports point down}
        below-lsdtest:
          files: ["!$test", "**/pkg/{rollback,replay,systems,physics,runtime,render,trace,state,scene,mesh,ecs,geom,fault}/**", "**/internal/{outputs,systems,expr,physics,pictures,formats,base}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/lsdtest, desc: imports point down}
        below-outputs:
          files: ["!$test", "**/pkg/{rollback,replay,systems,physics,runtime,render,trace,state,scene,mesh,ecs,geom,fault}/**", "**/internal/{systems,expr,physics,pictures,formats,base}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/internal/outputs, desc: imports point down}
        below-replay:
          files: ["!$test", "**/pkg/{systems,physics,runtime,render,trace,state,scene,mesh,ecs,geom,fault}/**", "**/internal/{systems,expr,physics,pictures,formats,base}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/replay, desc: imports point down}
            - {pkg: github.com/lsd/lsd/pkg/rollback, desc: imports point down}
        below-registry:
          files: ["!$test", "**/pkg/{physics,runtime,render,trace,state,scene,mesh,ecs,geom,fault}/**", "**/internal/{systems,expr,physics,pictures,formats,base}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/systems, desc: imports point down}
        below-systems:
          files: ["!$test", "**/pkg/{physics,runtime,render,trace,state,scene,mesh,ecs,geom,fault}/**", "**/internal/{expr,physics,pictures,formats,base}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/internal/systems, desc: imports point down}
        below-expr:
          files: ["!$test", "**/pkg/{physics,runtime,render,trace,state,scene,mesh,ecs,geom,fault}/**", "**/internal/{physics,pictures,formats,base}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/internal/expr, desc: imports point down}
        below-physics:
          files: ["!$test", "**/pkg/{runtime,render,trace,state,scene,mesh,ecs,geom,fault}/**", "**/internal/{pictures,formats,base}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/internal/physics, desc: imports point down}
            - {pkg: github.com/lsd/lsd/pkg/physics, desc: imports point down}
        below-runtime:
          files: ["!$test", "**/pkg/{render,trace,state,scene,mesh,ecs,geom,fault}/**", "**/internal/{pictures,formats,base}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/runtime, desc: imports point down}
        below-pictures:
          files: ["!$test", "**/pkg/{trace,state,scene,mesh,ecs,geom,fault}/**", "**/internal/{formats,base}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/render, desc: imports point down}
            - {pkg: github.com/lsd/lsd/internal/pictures, desc: imports point down}
        below-trace:
          files: ["!$test", "**/pkg/{state,scene,mesh,ecs,geom,fault}/**", "**/internal/{formats,base}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/trace, desc: imports point down}
        below-state:
          files: ["!$test", "**/pkg/{scene,mesh,ecs,geom,fault}/**", "**/internal/formats/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/state, desc: imports point down}
        below-scene:
          files: ["!$test", "**/pkg/{mesh,ecs,geom,fault}/**", "**/internal/formats/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/scene, desc: imports point down}
        below-formats:
          files: ["!$test", "**/pkg/{ecs,geom,fault}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/mesh, desc: imports point down}
            - {pkg: github.com/lsd/lsd/internal/formats, desc: imports point down}
        below-ecs:
          files: ["!$test", "**/pkg/{geom,fault}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/ecs, desc: imports point down}
        geometry:
          files: ["!$test", "**/internal/physics/{collide,inertia,simd}/**", "**/internal/systems/motion/advance/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/runtime, desc: geometry and kernels know no scene and no world}
            - {pkg: github.com/lsd/lsd/pkg/state, desc: geometry and kernels know no scene and no world}
            - {pkg: github.com/lsd/lsd/pkg/scene, desc: geometry and kernels know no scene and no world}
        testing:
          files: ["!$test", "!**/internal/testing/**", "!**/pkg/lsdtest/**", "**/pkg/**", "**/internal/**", "**/cmd/**"]
          deny:
            - {pkg: github.com/lsd/lsd/internal/testing, desc: the product does not depend on its tests}
        no-format:
          files: ["!$test", "**/pkg/runtime/**", "**/internal/{systems,physics}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/trace, desc: the runtime and the systems know no file format}
            - {pkg: github.com/lsd/lsd/pkg/render, desc: drawing changes no state}

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/lsd/lsd]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
