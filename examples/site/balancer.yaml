version: 1
targets: {groups: [balancers]}
exports: [ip]
resources:
  - id: firewall
    use: components/firewall
    with: {allow: [{port: 80}]}
  - id: haproxy
    use: components/haproxy
    with: {servers: "{{ inventory.groups.apps }}", port: 8080}
