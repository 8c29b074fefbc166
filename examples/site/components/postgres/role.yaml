# A PostgreSQL role that can log in. The password travels on standard input, so no process list shows it.
version: 1
inputs:
  name: {type: string, description: The name of the role}
  password: {type: string, sensitive: true}
resources:
  - id: role
    type: command
    with:
      user: postgres
      args: ["{{ vars.name }}"]
      stdin: "{{ vars.password }}"
      check:
        # Without a terminal, psql asks standard input for the password.
        script: psql --no-psqlrc --password --host=127.0.0.1 --username="$1" --command= postgres
      script: |
        psql --no-psqlrc --quiet --set=ON_ERROR_STOP=1 --set=name="$1" 3<&0 <<'SQL'
        \set password `cat <&3`
        SELECT format('CREATE ROLE %I', :'name') WHERE NOT EXISTS (SELECT FROM pg_roles WHERE rolname = :'name') \gexec
        ALTER ROLE :"name" LOGIN PASSWORD :'password';
        SQL
