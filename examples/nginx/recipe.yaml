# nginx with one templated site, for Debian and Ubuntu.
#   sinter apply recipe.yaml --host web01 --sudo
version: 1
vars:
  server_name: www.example.com
  port: 8080
  root: /var/www/site
  headers: {X-Content-Type-Options: nosniff, X-Frame-Options: DENY}
resources:
  - id: nginx
    type: package
    with: {name: nginx-light, state: present}
  - id: root
    type: directory
    with: {path: "{{ vars.root }}", parents: true}
  - id: page
    type: file
    with: {path: "{{ vars.root }}/index.html", content: "<h1>Served by {{ facts.hostname }}</h1>\n"}
    depends_on: [root]
  - id: site
    type: template
    with: {path: /etc/nginx/conf.d/site.conf, source: site.conf.j2, engine: jinja, mode: "0644"}
    depends_on: [nginx]
    notify: [reload-nginx]
  - id: running
    type: service
    with: {name: nginx, state: running, enabled: true}
    depends_on: [site]
handlers:
  # A site is only a fragment, so nginx checks it in place. If that fails,
  # nginx is not reloaded, and goes on serving its old configuration.
  - id: reload-nginx
    service: nginx
    action: reload
    check: {program: /usr/sbin/nginx, args: [-t]}
