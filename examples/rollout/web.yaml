version: 1
targets: {groups: [web]}
vars:
  release: one
  port: 8080
resources:
  - id: nginx
    type: package
    with: {name: nginx-light, state: present}
  - id: site
    type: file
    with:
      path: /etc/nginx/conf.d/site.conf
      content: |
        server {
            listen {{ vars.port }};
            return 200 "{{ facts.hostname }} {{ vars.release }}\n";
        }
    depends_on: [nginx]
    notify: [restart-nginx]
  - id: running
    type: service
    with: {name: nginx, state: running, enabled: true}
    depends_on: [site]
handlers:
  # A restart stands for any change during which a host cannot answer.
  - {id: restart-nginx, service: nginx, action: restart}
