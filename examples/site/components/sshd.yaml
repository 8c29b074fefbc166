# sshd with keys only and no root login. Apply it with --revert-on-failure, which undoes it if it locks you out.
version: 1
resources:
  - id: config
    type: file
    with:
      # The first value of a keyword wins, so this outranks the other drop-ins.
      path: /etc/ssh/sshd_config.d/00-hardening.conf
      content: |
        PermitRootLogin no
        PasswordAuthentication no
        KbdInteractiveAuthentication no
        X11Forwarding no
      mode: "0644"
      validate: {program: /usr/sbin/sshd, args: [-t, -f]}
    notify: [reload]
handlers:
  - {id: reload, service: ssh, action: reload, check: {program: /usr/sbin/sshd, args: [-t]}}
