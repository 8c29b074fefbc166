# HAProxy in front of four nginx hosts, for Debian and Ubuntu. Later changes go through ./roll-out.sh.
#   sinter apply setup.yaml --inventory hosts.yaml --sudo --parallel 4
version: 1
recipes: [web.yaml, balancer.yaml]
