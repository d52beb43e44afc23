# xpledger behind Caddy, which gets a certificate for DOMAIN. See docs/hosting.md.
name: xpledger

services:
  xpledger:
    build: ..
    command: ["--public-url", "https://${DOMAIN:?Set DOMAIN to the name of your site}", "--proxy", "172.30.87.2"]
    volumes: ["campaign:/data"]
    networks: [inside]
    restart: unless-stopped
    # It makes a last backup as it stops.
    stop_grace_period: 5m

  caddy:
    image: caddy:2
    command: ["caddy", "reverse-proxy", "--from", "${DOMAIN}", "--to", "xpledger:8765"]
    ports: ["80:80", "443:443"]
    volumes: ["certificates:/data"]
    networks:
      inside:
        ipv4_address: 172.30.87.2
    restart: unless-stopped

networks:
  inside:
    ipam:
      config:
        # Other containers get addresses from the upper half, so none can take Caddy's.
        - subnet: 172.30.87.0/24
          ip_range: 172.30.87.128/25

volumes:
  campaign:
  certificates:
