version: 1
vars: {key: ""}
resources:
  - {id: ssh, type: directory, with: {path: /home/app/.ssh, owner: app, mode: "0700"}}
  - {id: keys, type: file, with: {path: /home/app/.ssh/authorized_keys, owner: app, content: "{{ vars.key }}\n"}}
  - {id: page, type: file, with: {path: /var/www/html/index.html, parents: true, content: "hello\n"}}
  - {id: link, type: link, with: {path: /etc/hosts.deny.link, target: hosts}}
  - id: validated
    type: file
    with:
      path: /etc/ethers
      content: "# none\n"
      validate: {program: /bin/sh, args: [-c, 'stat -c %C "$0" >/run/staged-label']}
  - {id: replaced, type: file, with: {path: /opt/replaced, content: "new\n"}}
  - {id: retargeted, type: link, with: {path: /opt/retargeted, target: new}}
  - {id: unlabelled, type: file, with: {path: /mnt/file, content: "x\n"}}
  - {id: tree, type: tree, with: {path: /home/app/.gnupg, source: labelled}}
