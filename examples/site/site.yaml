# A balancer, two application hosts and PostgreSQL, for Debian 12. docs/guides/site.md goes through it.
#   sinter apply site.yaml --inventory hosts.yaml --sudo --parallel 4
version: 1
recipes: [base.yaml, database.yaml, app.yaml, balancer.yaml]
