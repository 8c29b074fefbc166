# For completion in an editor, run `sinter schema recipe >recipe.schema.json` and put
# "# yaml-language-server: $schema=recipe.schema.json" on the first line.
version: 1

targets:
  groups: [web]

vars:
  role: server # hosts.yaml and --var override this

resources:
  - id: folder
    type: directory
    with:
      path: /etc/sinter-starter

  - id: about
    type: template
    depends_on: [folder]
    with:
      path: /etc/sinter-starter/about.txt
      source: about.txt.tmpl
      mode: "0644"
