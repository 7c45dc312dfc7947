# `.ci/package` builds a snapshot from this, and tries what it built.
version: 2
project_name: lsd

before:
  hooks:
    - bash .ci/extras .cache/extras
    - rm -rf .cache/wheel sdk/python/build
    - python3 -m build --wheel --no-isolation --outdir .cache/wheel sdk/python

builds:
  - main: ./cmd/lsd
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w] # the version comes from Go's own build information
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    wrap_in_directory: true
    files:
      - LICENSE
      - README.md
      - CONTRIBUTING.md
      - docs
      - examples/ci
      - examples/gym
      - examples/lockstep
      - sdk/c/lsd.h
      - {src: .cache/extras/NOTICES, strip_parent: true}
      - {src: .cache/extras/completions/*, dst: completions, strip_parent: true}
      - {src: .cache/extras/man/*, dst: man, strip_parent: true}

nfpms:
  - package_name: lsd-sim # Debian and Fedora have another lsd, which lists files
    conflicts: [lsd] # both own /usr/bin/lsd
    formats: [deb, rpm]
    file_name_template: "{{ .ConventionalFileName }}"
    section: devel
    license: MIT
    maintainer: Lsd maintainers <maintainers@users.noreply.lsd.example>
    description: |-
      Play scenes on a fixed step, and prove that they replay bit for bit
      lsd builds a scene from tables, plays it headless, records a trace, and names
      the tick, system, object and field at which a later run differs.
    contents:
      - {src: LICENSE, dst: /usr/share/doc/lsd-sim/copyright}
      - {src: sdk/c/lsd.h, dst: /usr/include/lsd.h}
      - {src: docs, dst: /usr/share/doc/lsd-sim/docs, type: tree}
      - {src: .cache/extras/NOTICES, dst: /usr/share/doc/lsd-sim/NOTICES}
      - {src: .cache/extras/man/*, dst: /usr/share/man/man1/}
      - {src: .cache/extras/completions/lsd.bash, dst: /usr/share/bash-completion/completions/lsd}
      - {src: .cache/extras/completions/lsd.fish, dst: /usr/share/fish/vendor_completions.d/lsd.fish}
      - {src: .cache/extras/completions/lsd.zsh, dst: /usr/share/zsh/vendor-completions/_lsd, packager: deb}
      - {src: .cache/extras/completions/lsd.zsh, dst: /usr/share/zsh/site-functions/_lsd, packager: rpm}

checksum:
  name_template: checksums.txt
  extra_files: [{glob: .cache/wheel/*.whl}]

changelog:
  disable: true

release:
  github: {owner: lsd, name: lsd}
  draft: true
  extra_files: [{glob: .cache/wheel/*.whl}]
