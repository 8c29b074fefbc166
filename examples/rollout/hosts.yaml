# Give each host an address, or an alias in ~/.ssh/config. The balancer reaches the others by these names.
hosts:
  lb: {}
  web1: {}
  web2: {}
  web3: {}
  web4: {}
groups:
  balancers: {hosts: [lb]}
  web: {hosts: [web1, web2, web3, web4]}
