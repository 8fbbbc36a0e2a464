# Traefik in front of the MCP server: a dynamic configuration for its file provider. Replace home.example with your
# host name, and websecure and letsencrypt with the entry point and certificate resolver of your static configuration.
# In the adapter, turn on auth and set publicUrl to https://home.example and trustedProxies to Traefik's address.
# Add no buffering or compress middleware: live updates travel on event streams.

http:
  routers:
    iobroker-mcp:
      rule: Host(`home.example`)
      entryPoints: [websecure]
      service: iobroker-mcp
      tls:
        certResolver: letsencrypt
  services:
    iobroker-mcp:
      loadBalancer:
        servers:
          - url: http://127.0.0.1:8093
