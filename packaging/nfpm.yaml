# The .deb and the .rpm. Sources are relative to a tarball's top folder.
name: sinter
version: ${VERSION}
arch: ${ARCH}
platform: linux
section: admin
priority: optional
maintainer: Sinter maintainers <maintainers@users.noreply.sinter.example>
homepage: https://github.com/sinter/sinter
description: |
  Agentless configuration management over SSH
  Sinter brings Linux hosts to the state that a YAML recipe describes.
contents:
  - {src: bin/*, dst: /usr/bin/}
  - {src: share/man/man1/*, dst: /usr/share/man/man1/}
  - {src: share/doc/sinter, dst: /usr/share/doc/sinter, type: tree}
  - {src: share/bash-completion/completions/sinter, dst: /usr/share/bash-completion/completions/sinter}
  - {src: share/fish/vendor_completions.d/sinter.fish, dst: /usr/share/fish/vendor_completions.d/sinter.fish}
  # Debian's zsh looks for packaged completions in a folder of its own.
  - {src: share/zsh/site-functions/_sinter, dst: /usr/share/zsh/vendor-completions/_sinter, packager: deb}
  - {src: share/zsh/site-functions/_sinter, dst: /usr/share/zsh/site-functions/_sinter, packager: rpm}
# Only ~/.ssh/config needs the ssh program: connections are Sinter's own.
overrides:
  deb:
    recommends: [openssh-client]
  rpm:
    recommends: [openssh-clients]
