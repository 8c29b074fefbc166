# HAProxy on port 80, and haproxy-servers, which takes hosts out of it and puts them back.
version: 1
inputs:
  servers: {type: list, description: Hosts of the inventory. Each exports its address as ip}
  port: {type: number, description: The port that they listen on}
resources:
  - {id: packages, type: package, with: {names: [haproxy, socat], state: present}}
  - id: config
    type: template
    with:
      path: /etc/haproxy/haproxy.cfg
      source: haproxy.cfg.j2
      engine: jinja
      validate: {program: /usr/sbin/haproxy, args: [-c, -f]}
    depends_on: [packages]
  - id: tool
    type: file
    with: {path: /usr/local/sbin/haproxy-servers, source: haproxy-servers.sh, mode: "0755"}
  - id: running
    type: service
    with: {name: haproxy, state: running, enabled: true}
    reload_on: [config]
