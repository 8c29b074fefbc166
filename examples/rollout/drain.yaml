# Takes hosts out of the balancer or, with --var state=ready, checks them and puts them back.
version: 1
targets: {groups: [balancers]}
vars:
  hosts: []
  state: drain
resources:
  - id: state
    type: command
    loop: "{{ vars.hosts }}"
    with:
      program: /usr/local/sbin/server-state
      args: ["{{ vars.state }}", "{{ item }}"]
      timeout_seconds: 60
