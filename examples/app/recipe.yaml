# An application with its own account, configuration and unit.
#   sinter apply recipe.yaml --host app01 --sudo
version: 1
vars:
  greeting: hello
resources:
  - id: group
    type: group
    with: {name: greeter, system: true}
  - id: user
    type: user
    with: {name: greeter, group: greeter, system: true, shell: /usr/sbin/nologin, home: /var/lib/greeter}
  - id: data
    type: directory
    with: {path: /var/lib/greeter, owner: greeter, group: greeter, mode: "0750"}
  - id: program
    type: file
    with: {path: /usr/local/bin/greeter, source: greeter.sh, mode: "0755"}
    notify: [restart-greeter]
  - id: settings
    type: file
    with: {path: /etc/greeter.env, content: "GREETING={{ vars.greeting }}\n", group: greeter, mode: "0640"}
    notify: [restart-greeter]
  # Sinter runs daemon-reload by itself when a unit file changes.
  - id: unit
    type: file
    with: {path: /etc/systemd/system/greeter.service, source: greeter.service}
    notify: [restart-greeter]
  - id: running
    type: service
    with: {name: greeter, state: running, enabled: true}
handlers:
  - {id: restart-greeter, service: greeter, action: restart}
