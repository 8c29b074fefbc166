# Debian's PostgreSQL, open to some addresses, from which a role may reach the database of its own name.
version: 1
inputs:
  version: {type: string, default: "15", description: The major version that the host's release has}
  listen: {type: string, description: The address to listen on besides localhost}
  clients: {type: list, description: IPv4 addresses}
computed:
  folder: "/etc/postgresql/{{ vars.version }}/main"
resources:
  - {id: package, type: package, with: {name: "postgresql-{{ vars.version }}", state: present}}
  - id: listen
    type: file
    with: {path: "{{ vars.folder }}/conf.d/listen.conf", content: "listen_addresses = 'localhost,{{ vars.listen }}'\n"}
    depends_on: [package]
  - id: clients
    type: file_merge
    with:
      path: "{{ vars.folder }}/pg_hba.conf"
      merge: block
      marker: clients
      content: "{{ vars.clients | map('regex_replace', '.+', 'host sameuser all \\\\g<0>/32 scram-sha-256') | join('\\n') }}"
    depends_on: [package]
  - id: running
    type: service
    with: {name: "postgresql@{{ vars.version }}-main", state: running}
    restart_on: [listen]
    reload_on: [clients]
