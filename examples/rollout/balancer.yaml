version: 1
targets: {groups: [balancers]}
vars:
  servers: [web1, web2, web3, web4]
resources:
  - id: packages
    type: package
    loop: [haproxy, socat, curl]
    with: {name: "{{ item }}", state: present}
  - id: configuration
    type: template
    with:
      path: /etc/haproxy/haproxy.cfg
      source: haproxy.cfg.j2
      engine: jinja
      validate: {program: /usr/sbin/haproxy, args: [-c, -f]}
    depends_on: [packages]
    notify: [restart-haproxy]
  - id: server-state
    type: file
    with: {path: /usr/local/sbin/server-state, source: server-state.sh, mode: "0755"}
  - id: running
    type: service
    with: {name: haproxy, state: running, enabled: true}
    depends_on: [configuration]
handlers:
  - {id: restart-haproxy, service: haproxy, action: restart}
