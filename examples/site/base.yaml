# What every host has: its administrators, and an sshd that takes keys only.
version: 1
targets: {groups: [site]}
inputs:
  admins: {type: list, description: Each has a name and a list of public keys}
resources:
  - id: admins
    use: components/admin.yaml
    loop: "{{ vars.admins }}"
    with: {name: "{{ item.name }}", keys: "{{ item.keys }}"}
  # Root and passwords are shut out only once there is another way in.
  - {id: sshd, use: components/sshd.yaml, depends_on: [admins]}
