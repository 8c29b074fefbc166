# A person who logs in by key and has sudo. Any other key of that account is removed.
version: 1
inputs:
  name: {type: string, description: The login name}
  keys: {type: list, description: Lines of authorized_keys}
resources:
  - id: user
    type: user
    with: {name: "{{ vars.name }}", shell: /bin/bash, create_home: true, locked: true}
  - id: keys
    type: authorized_keys
    with: {user: "{{ vars.name }}", keys: "{{ vars.keys }}", exclusive: true}
    depends_on: [user]
  - id: sudo
    type: file
    with:
      # Sudo ignores a file that has a dot in its name.
      path: "/etc/sudoers.d/admin-{{ vars.name | replace('.', '_') }}"
      content: "{{ vars.name }} ALL=(ALL:ALL) NOPASSWD: ALL\n"
      mode: "0440"
      validate: {program: /usr/sbin/visudo, args: [--check, --file]}
    depends_on: [user]
