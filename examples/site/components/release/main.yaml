# An application with its own account and unit. Each version is unpacked beside the others, and a link says which one runs.
version: 1
inputs:
  name: {type: string, description: "Names the account, the unit and the directory in /opt"}
  version: {type: string}
  archive: {type: string, description: An archive with one top folder}
  command: {type: string, description: "The unit's ExecStart, run in the release's directory"}
  health: {type: string, description: A URL that answers once the application works. The host needs curl}
  environment: {type: map, default: {}, sensitive: true}
computed:
  home: "/opt/{{ vars.name }}"
resources:
  - id: account
    type: user
    with: {name: "{{ vars.name }}", system: true, home: "{{ vars.home }}", shell: /usr/sbin/nologin}
  - id: files
    type: tree
    with:
      path: "{{ vars.home }}/releases/{{ vars.version }}"
      parents: true
      source: "{{ vars.archive }}"
      strip_components: 1
      purge: true
    notify: [restart]
  - id: current
    type: link
    with: {path: "{{ vars.home }}/current", target: "releases/{{ vars.version }}"}
    depends_on: [files]
    notify: [restart]
  - id: environment
    type: template
    with: {path: "/etc/{{ vars.name }}.env", source: environment.j2, engine: jinja, owner: root, mode: "0600"}
    notify: [restart]
  - id: unit
    type: template
    with: {path: "/etc/systemd/system/{{ vars.name }}.service", source: unit.tmpl}
    notify: [restart]
  - id: running
    type: service
    with: {name: "{{ vars.name }}", state: running, enabled: true}
    depends_on: [account, current, environment, unit]
handlers:
  - id: restart
    service: "{{ vars.name }}"
    action: restart
    verify: {program: /usr/bin/curl, args: [--fail, --silent, --show-error, "{{ vars.health }}"], timeout_seconds: 60}
