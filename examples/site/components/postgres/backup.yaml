# A nightly dump of one database, kept for a week. Copy /var/backups/postgresql to another machine as well.
version: 1
inputs:
  database: {type: string}
  schedule: {type: string, default: "30 2 * * *"}
resources:
  - {id: cron, type: package, with: {name: cron, state: present}}
  - id: folder
    type: directory
    with: {path: /var/backups/postgresql, owner: postgres, group: postgres, mode: "0700"}
  - id: script
    type: file
    with: {path: /usr/local/bin/postgres-backup, source: backup.sh, mode: "0755"}
  - id: job
    type: cron
    with:
      name: "backup-{{ vars.database }}"
      schedule: "{{ vars.schedule }}"
      user: postgres
      command: "/usr/local/bin/postgres-backup {{ vars.database | quote }}"
    depends_on: [cron, folder, script]
