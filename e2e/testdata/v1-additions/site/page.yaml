version: 1
inputs:
  name: {type: string}
  token: {type: string, sensitive: true}
computed:
  title: "{{ vars.name | upper }}"
resources:
  - {id: page, type: file, with: {path: "/srv/app/{{ vars.name }}", content: "{{ vars.title }} {{ vars.token }}\n"}, notify: [reindex]}
