# 100 resources, of every type. With --var checks=true, twenty commands with a check stand among them.
version: 1
vars:
  checks: false
  key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFh bench
resources:
  - {id: group, type: group, loop: "{{ range(3) }}", with: {name: "bench{{ item }}"}}
  - {id: user, type: user, loop: "{{ range(3) }}", with: {name: "bench{{ item }}", group: "bench{{ item }}", shell: /bin/sh, create_home: true, locked: true}}
  - {id: keys, type: authorized_keys, loop: "{{ range(3) }}", with: {user: "bench{{ item }}", keys: ["{{ vars.key }}"]}}
  - {id: package, type: package, loop: [sudo, cron, rsyslog, less, procps], with: {name: "{{ item }}", state: present}}
  - {id: repository, type: repository, with: {name: bench, url: "file:/srv/repository", suites: [./], trusted: true}}
  - {id: hosts, type: file_merge, with: {path: /etc/hosts, merge: line, line: 127.0.1.2 bench}}
  - {id: hostname, type: hostname, with: {name: bench}}
  - {id: timezone, type: timezone, with: {name: Europe/Lisbon}}
  - {id: editor, type: alternative, with: {name: editor, path: /usr/bin/vim.tiny}}
  - {id: sysctl, type: sysctl, loop: [tcp_fin_timeout, tcp_keepalive_time, tcp_keepalive_intvl], with: {name: "net.ipv4.{{ item }}", value: 45}}
  - {id: mount, type: mount, with: {path: /srv/cache, device: tmpfs, fstype: tmpfs, options: size=2m}}
  - {id: directory, type: directory, loop: "{{ range(10) }}", with: {path: "/srv/d{{ item }}", owner: root, group: root, mode: "0755"}}
  - id: early-check
    type: command
    loop: "{{ range(10 if vars.checks else 0) }}"
    with: {program: /usr/bin/touch, args: ["/srv/early{{ item }}"], check: {program: /usr/bin/test, args: [-e, "/srv/early{{ item }}"]}}
  - id: file
    type: file
    loop: "{{ range(30) }}"
    with: {path: "/srv/d{{ item % 10 }}/file{{ item }}", content: "{{ 'setting = value\n' * 40 }}", owner: "bench{{ item % 3 }}", mode: "0640"}
  - id: template
    type: template
    loop: "{{ range(10) }}"
    with: {path: "/srv/d{{ item }}/app.conf", source: app.conf.j2, vars: {port: "{{ 8000 + item }}"}, owner: bench0, mode: "0640"}
  - {id: link, type: link, loop: "{{ range(8) }}", with: {path: "/srv/d{{ item }}/current", target: "file{{ item }}"}}
  - {id: merge, type: file_merge, loop: "{{ range(5) }}", with: {path: /srv/settings, create: true, merge: key_value, key: "key{{ item }}", value: "on"}}
  - {id: tree, type: tree, loop: [blue, green], with: {path: "/srv/{{ item }}", source: site, purge: true}}
  - {id: cron, type: cron, loop: "{{ range(4) }}", with: {name: "bench{{ item }}", schedule: "@yearly", command: /bin/true, user: bench0}}
  - {id: command, type: command, loop: "{{ range(4) }}", with: {program: /usr/bin/touch, args: ["/srv/ran{{ item }}"], creates: "/srv/ran{{ item }}"}}
  - id: late-check
    type: command
    loop: "{{ range(10 if vars.checks else 0) }}"
    with: {program: /usr/bin/touch, args: ["/srv/late{{ item }}"], check: {program: /usr/bin/test, args: [-e, "/srv/late{{ item }}"]}}
  - {id: service, type: service, loop: [ssh, cron, rsyslog, dbus], with: {name: "{{ item }}", state: running}}
