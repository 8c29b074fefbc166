# A small web site in a folder. Try it with: make demo
version: 1

vars:
  root: /tmp/sinter-demo # set another with --var root=PATH
  port: 8080

resources:
  - id: site
    type: directory
    with: {path: "{{ vars.root }}/site", mode: "0755", parents: true}

  - id: config
    type: template
    with: {path: "{{ vars.root }}/site/site.conf", source: site.conf.tmpl, mode: "0640"}

  - id: page
    type: file
    with:
      path: "{{ vars.root }}/site/v1.html"
      content: |
        <h1>Hello</h1>

  - id: index
    type: link
    with: {path: "{{ vars.root }}/site/index.html", target: v1.html}
