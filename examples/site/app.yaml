version: 1
targets: {groups: [apps]}
exports: [ip]
inputs:
  release: {type: string, description: The VERSION of shop-VERSION.tar.gz}
vars:
  password: {secret: db-password.age}
resources:
  - id: firewall
    use: components/firewall
    with: {allow: [{port: 8080, from: "{{ inventory.groups.balancers | map(attribute='vars.ip') | list }}"}]}
  - {id: runtime, type: package, with: {names: [python3-psycopg2, curl], state: present}}
  - id: shop
    use: components/release
    with:
      name: shop
      version: "{{ vars.release }}"
      archive: "shop-{{ vars.release }}.tar.gz"
      command: /usr/bin/python3 -B shop.py
      health: http://localhost:8080/
      environment:
        PGHOST: "{{ inventory.groups.databases[0].vars.ip }}"
        PGDATABASE: shop
        PGUSER: shop
        PGPASSWORD: "{{ vars.password }}"
    depends_on: [runtime]
