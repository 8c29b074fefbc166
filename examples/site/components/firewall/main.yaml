# An nftables firewall that lets in SSH, ICMP and the TCP ports that you list. Loading it leaves other programs' tables alone.
version: 1
inputs:
  allow: {type: list, default: [], description: "Each has a port, and may have from, a list of IPv4 addresses or networks"}
  ssh_port: {type: number, default: 22}
resources:
  - {id: package, type: package, with: {name: nftables, state: present}}
  - id: rules
    type: template
    with:
      path: /etc/nftables.conf
      source: nftables.conf.j2
      engine: jinja
      validate: {program: /usr/sbin/nft, args: [--check, --file]}
    depends_on: [package]
  - id: running
    type: service
    with: {name: nftables, state: running, enabled: true}
    reload_on: [rules]
