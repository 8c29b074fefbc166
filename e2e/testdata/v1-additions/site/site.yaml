version: 1
vars:
  token: {value: additions-token-value, sensitive: true}
resources:
  - {id: pages, use: page.yaml, loop: [shop, blog], with: {name: "{{ item }}", token: "{{ vars.token }}"}}
  - {id: release, type: tree, with: {path: /srv/app/release, source: release, purge: true}}
  - {id: port, type: file_merge, with: {path: /srv/app/app.ini, merge: ini, section: main, key: port, value: "8080"}}
  - {id: job, type: cron, with: {name: tidy, schedule: "@yearly", command: /bin/true}}
  - {id: wait, type: sysctl, with: {name: net.ipv4.tcp_fin_timeout, value: 45}}
  - {id: cache, type: mount, with: {path: /srv/cache, device: tmpfs, fstype: tmpfs}}
  - {id: zone, type: timezone, with: {name: Europe/Lisbon}}
  - {id: name, type: hostname, with: {name: renamed}}
  - {id: editor, type: alternative, with: {name: editor, path: /usr/bin/vim.tiny}}
  - {id: held, type: package, with: {name: less, state: present, hold: true}}
  - {id: account, type: user, with: {name: games, shell: /bin/sh}}
  - {id: extra, type: file, tags: [extra], with: {path: /srv/app/extra, content: ""}}
  - {id: migrate, type: command, on_change: [release], with: {program: /bin/cp, args: [/srv/go, /srv/migrated]}}
handlers: [{id: reindex, command: {program: /usr/bin/touch, args: [/srv/indexed]}}]
