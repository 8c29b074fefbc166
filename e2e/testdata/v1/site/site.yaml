version: 1
vars:
  port: 8080
  token: {value: v1-token-value, sensitive: true}
backup: {paths: [/srv/app]}
resources:
  - {id: conf, type: file, with: {path: /srv/app/app.conf, source: app.conf}, notify: [cron]}
  - {id: key, type: file, with: {path: /srv/app/key, content: {secret: key.age}}}
  - {id: env, type: file, with: {path: /srv/app/env, content: "TOKEN={{ vars.token }}\n", mode: "0600"}}
  - {id: pin, type: file, sensitive: true, with: {path: /srv/app/pin, content: "v1-pin-value\n", mode: "0600"}}
  - {id: about, type: template, with: {path: /srv/app/about, source: about.tmpl}}
  - {id: current, type: link, with: {path: /srv/app/current, target: two}}
  - {id: obsolete, type: file, with: {path: /srv/app/obsolete, state: absent}}
  - {id: parts, type: directory, with: {path: /srv/app/parts, purge: true}}
  - {id: log, type: service, with: {name: rsyslog, enabled: false}}
  - {id: migrate, type: command, on_change: [conf], with: {program: /bin/cp, args: [/srv/go, /srv/migrated]}}
handlers: [{id: cron, service: cron, action: restart}]
