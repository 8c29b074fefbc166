version: 1
targets: {groups: [databases]}
exports: [ip]
computed:
  clients: "{{ inventory.groups.apps | map(attribute='vars.ip') | list }}"
resources:
  - id: firewall
    use: components/firewall
    with: {allow: [{port: 5432, from: "{{ vars.clients }}"}]}
  - id: server
    use: components/postgres/server.yaml
    with: {listen: "{{ inventory.host.vars.ip }}", clients: "{{ vars.clients }}"}
  - id: role
    use: components/postgres/role.yaml
    with: {name: shop, password: {secret: db-password.age}}
    depends_on: [server]
  - id: database
    use: components/postgres/database.yaml
    with: {name: shop, owner: shop}
    depends_on: [role]
  - id: schema
    type: command
    with:
      user: postgres
      check:
        script: psql --no-psqlrc --command='SELECT FROM products LIMIT 0' shop
      script: psql --no-psqlrc --set=ON_ERROR_STOP=1 --single-transaction --file=- shop
      stdin: |
        SET ROLE shop;
        CREATE TABLE products (name text PRIMARY KEY);
        INSERT INTO products VALUES ('teapot');
    depends_on: [database]
  - id: backup
    use: components/postgres/backup.yaml
    with: {database: shop}
    depends_on: [database]
