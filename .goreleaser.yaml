# .ci/release runs this. The version is the one in plugin/.claude-plugin/plugin.json.
version: 2
project_name: nsx

builds:
  - main: ./cmd/nsx
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: [-s -w]
    hooks:
      post:
        - .tools/release plugin "dist/plugin_{{ .Os }}_{{ .Arch }}" "{{ .Os }}/{{ .Arch }}={{ .Path }}"

archives:
  - name_template: "nsx_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    wrap_in_directory: nsx
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - CHANGELOG.md
      - LICENSE
      - THIRD_PARTY_NOTICES.txt
      - docs
      - src: "dist/plugin_{{ .Os }}_{{ .Arch }}"
        dst: plugin

checksum:
  name_template: checksums.txt

snapshot:
  version_template: "{{ .Env.NSX_VERSION }}"

changelog:
  disable: true
