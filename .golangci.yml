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
        # Imports point down the table in docs/architecture.md: each rule keeps
        # a row of it, and all below, from importing the row just above.
        below-cmd:
          files: ["!$test", "**/pkg/{cli,lsdtest,replay,systems,physics,runtime,render,trace,state,scene,mesh,ecs,geom,fault}/**", "**/internal/{serve,export,film,view,describe,report,glb,aov,reel,systems,playhead,roster,expr,joint,look,table,gltf,collide,inertia,lanes,advance}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/cmd, desc: imports point down}
        below-cli:
          files: ["!$test", "**/pkg/{lsdtest,replay,systems,physics,runtime,render,trace,state,scene,mesh,ecs,geom,fault}/**", "**/internal/{serve,export,film,view,describe,report,glb,aov,reel,systems,playhead,roster,expr,joint,look,table,gltf,collide,inertia,lanes,advance}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/cli, desc: imports point down}
        below-lsdtest:
          files: ["!$test", "**/pkg/{replay,systems,physics,runtime,render,trace,state,scene,mesh,ecs,geom,fault}/**", "**/internal/{serve,export,film,view,describe,report,glb,aov,reel,systems,playhead,roster,expr,joint,look,table,gltf,collide,inertia,lanes,advance}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/lsdtest, desc: imports point down}
        below-serve:
          files: ["!$test", "**/pkg/{replay,systems,physics,runtime,render,trace,state,scene,mesh,ecs,geom,fault}/**", "**/internal/{glb,aov,reel,systems,playhead,roster,expr,joint,look,table,gltf,collide,inertia,lanes,advance}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/internal/serve, desc: imports point down}
            - {pkg: github.com/lsd/lsd/internal/export, desc: imports point down}
            - {pkg: github.com/lsd/lsd/internal/film, desc: imports point down}
            - {pkg: github.com/lsd/lsd/internal/view, desc: imports point down}
            - {pkg: github.com/lsd/lsd/internal/describe, desc: imports point down}
            - {pkg: github.com/lsd/lsd/internal/report, desc: imports point down}
        below-glb:
          files: ["!$test", "**/pkg/{replay,systems,physics,runtime,render,trace,state,scene,mesh,ecs,geom,fault}/**", "**/internal/{systems,playhead,roster,expr,joint,look,table,gltf,collide,inertia,lanes,advance}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/internal/glb, desc: imports point down}
            - {pkg: github.com/lsd/lsd/internal/aov, desc: imports point down}
            - {pkg: github.com/lsd/lsd/internal/reel, desc: imports point down}
        below-replay:
          files: ["!$test", "**/pkg/{systems,physics,runtime,render,trace,state,scene,mesh,ecs,geom,fault}/**", "**/internal/{systems,playhead,roster,expr,joint,look,table,gltf,collide,inertia,lanes,advance}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/replay, desc: imports point down}
        below-systems-registry:
          files: ["!$test", "**/pkg/{physics,runtime,render,trace,state,scene,mesh,ecs,geom,fault}/**", "**/internal/{systems,playhead,roster,expr,joint,look,table,gltf,collide,inertia,lanes,advance}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/systems, desc: imports point down}
        below-systems:
          files: ["!$test", "**/pkg/{physics,runtime,render,trace,state,scene,mesh,ecs,geom,fault}/**", "**/internal/{playhead,roster,expr,joint,look,table,gltf,collide,inertia,lanes,advance}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/internal/systems, desc: imports point down}
        below-playhead:
          files: ["!$test", "**/pkg/{runtime,render,trace,state,scene,mesh,ecs,geom,fault}/**", "**/internal/{look,table,gltf,collide,inertia,lanes,advance}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/internal/playhead, desc: imports point down}
            - {pkg: github.com/lsd/lsd/internal/roster, desc: imports point down}
            - {pkg: github.com/lsd/lsd/internal/expr, desc: imports point down}
            - {pkg: github.com/lsd/lsd/internal/joint, desc: imports point down}
            - {pkg: github.com/lsd/lsd/pkg/physics, desc: imports point down}
        below-runtime:
          files: ["!$test", "**/pkg/{render,trace,state,scene,mesh,ecs,geom,fault}/**", "**/internal/{look,table,gltf,collide,inertia,lanes,advance}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/runtime, desc: imports point down}
        below-render:
          files: ["!$test", "**/pkg/{trace,state,scene,mesh,ecs,geom,fault}/**", "**/internal/{look,table,gltf,collide,inertia,lanes,advance}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/render, desc: imports point down}
        below-trace:
          files: ["!$test", "**/pkg/{state,scene,mesh,ecs,geom,fault}/**", "**/internal/{table,gltf,collide,inertia,lanes,advance}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/trace, desc: imports point down}
            - {pkg: github.com/lsd/lsd/internal/look, desc: imports point down}
        below-state:
          files: ["!$test", "**/pkg/{scene,mesh,ecs,geom,fault}/**", "**/internal/{table,gltf,collide,inertia,lanes,advance}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/state, desc: imports point down}
        below-scene:
          files: ["!$test", "**/pkg/{mesh,ecs,geom,fault}/**", "**/internal/{table,gltf,collide,inertia,lanes,advance}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/scene, desc: imports point down}
        below-table:
          files: ["!$test", "**/pkg/{ecs,geom,fault}/**", "**/internal/{collide,inertia,lanes,advance}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/internal/table, desc: imports point down}
            - {pkg: github.com/lsd/lsd/pkg/mesh, desc: imports point down}
            - {pkg: github.com/lsd/lsd/internal/gltf, desc: imports point down}
        below-collide:
          files: ["!$test", "**/pkg/{ecs,geom,fault}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/internal/collide, desc: imports point down}
            - {pkg: github.com/lsd/lsd/internal/inertia, desc: imports point down}
            - {pkg: github.com/lsd/lsd/internal/lanes, desc: imports point down}
            - {pkg: github.com/lsd/lsd/internal/advance, desc: imports point down}
        below-ecs:
          files: ["!$test", "**/pkg/{geom,fault}/**"]
          deny:
            - {pkg: github.com/lsd/lsd/pkg/ecs, desc: imports point down}
        no-format:
          files: ["!$test", "**/pkg/runtime/**", "**/internal/systems/**"]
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
