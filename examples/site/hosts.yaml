# Give each host an address, or an alias in ~/.ssh/config. `ip` is where the others reach it.
defaults:
  vars:
    admins:
      - {name: admin, keys: [YOUR-PUBLIC-KEY]}
hosts:
  lb: {vars: {ip: 10.0.0.1}}
  app1: {vars: {ip: 10.0.0.2}}
  app2: {vars: {ip: 10.0.0.3}}
  db: {vars: {ip: 10.0.0.4}}
groups:
  site: {children: [balancers, apps, databases]}
  balancers: {hosts: [lb]}
  apps: {hosts: [app1, app2], vars: {release: "1.0"}}
  databases: {hosts: [db]}
