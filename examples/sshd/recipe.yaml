# sshd with keys only and no root login, for Debian and Ubuntu.
# Before applying it, make sure that a user other than root can log in with a key.
#   sinter apply recipe.yaml --host web01 --sudo
version: 1
vars:
  max_auth_tries: 4
backup:
  paths: [/etc/ssh/sshd_config]
resources:
  # sshd checks the staged file, so a mistake never replaces the working one.
  - id: config
    type: template
    with:
      path: /etc/ssh/sshd_config
      source: sshd_config.tmpl
      owner: root
      group: root
      mode: "0644"
      validate: {program: /usr/sbin/sshd, args: [-t, -f]}
    notify: [restart-ssh]
  - id: running
    type: service
    with: {name: ssh, state: running, enabled: true}
handlers:
  - {id: restart-ssh, service: ssh, action: restart}
