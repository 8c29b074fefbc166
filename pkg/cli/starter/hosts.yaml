# The hosts that exist. A recipe runs only on those that its targets select.
hosts:
  web01:
    address: web01.example.invalid # a name, an IP address or an alias from ~/.ssh/config
    # user: deploy
groups:
  web:
    hosts: [web01]
    vars:
      role: web server
