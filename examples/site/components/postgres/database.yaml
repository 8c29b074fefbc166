# A PostgreSQL database with its owner.
version: 1
inputs:
  name: {type: string, description: The name of the database}
  owner: {type: string, description: The role that owns it}
resources:
  - id: database
    type: command
    with:
      user: postgres
      args: ["{{ vars.name }}", "{{ vars.owner }}"]
      check:
        script: |
          psql --no-psqlrc --tuples-only --set=name="$1" --set=owner="$2" <<'SQL' | grep -q yes
          SELECT 'yes' FROM pg_database WHERE datname = :'name' AND pg_get_userbyid(datdba) = :'owner';
          SQL
      script: |
        psql --no-psqlrc --quiet --set=ON_ERROR_STOP=1 --set=name="$1" --set=owner="$2" <<'SQL'
        SELECT format('CREATE DATABASE %I', :'name') WHERE NOT EXISTS (SELECT FROM pg_database WHERE datname = :'name') \gexec
        ALTER DATABASE :"name" OWNER TO :"owner";
        SQL
