# PostgreSQL with a role and a database. First: sinter secrets encrypt -o password.age -
version: 1
resources:
  - {id: postgresql, type: package, with: {name: postgresql, state: present}}
  - {id: running, type: service, depends_on: [postgresql], with: {name: postgresql, state: running, enabled: true}}
  - id: shop-role
    use: role.yaml
    depends_on: [running]
    with: {name: shop, password: {secret: password.age}}
  - id: shop-database
    use: database.yaml
    depends_on: [shop-role]
    with: {name: shop, owner: shop}
