# One table's relay to Discord, on any machine that can reach the service. It reads RELAY_LINK and RELAY_DISCORD from
# .env in this folder; see docs/discord.md.
name: rollbridge-relay

services:
  relay:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    command: [relay]
    environment:
      ROLLBRIDGE_LINK: ${RELAY_LINK:?Put the link of a spectator in deploy/.env}
      ROLLBRIDGE_DISCORD: ${RELAY_DISCORD:?Put the URL of the webhook in deploy/.env}
      ROLLBRIDGE_STATE_DIR: /data
    volumes: ["cursors:/data"]
    tmpfs: [/tmp]
    init: true
    restart: unless-stopped
    stop_grace_period: 30s # it waits up to 20 seconds for the reply to a message in flight
    healthcheck:
      disable: true # the image's check is for the service
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: local # it rotates

volumes:
  cursors:
