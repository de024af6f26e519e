# Two service processes behind Caddy, with their tables in PostgreSQL and a Redis between them. It reads DOMAIN,
# HOST_KEY, POSTGRES_PASSWORD and REDIS_PASSWORD from .env in this folder; see docs/hosting.md.
name: rollbridge

x-every-container: &every-container
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  ulimits:
    nofile: 65536
  logging:
    driver: local # it rotates

x-dice: &dice
  <<: *every-container
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  init: true
  environment:
    ROLLBRIDGE_PUBLIC_URL: https://${DOMAIN:?Put the name that players will use in deploy/.env}
    ROLLBRIDGE_HOST_KEY: ${HOST_KEY:?Put 32 or more random hex digits in deploy/.env}
    ROLLBRIDGE_POSTGRES: postgresql://rollbridge:${POSTGRES_PASSWORD:?Put 32 or more random hex digits in deploy/.env. If your tables are in Redis, first read Upgrade in docs/hosting.md}@postgres/rollbridge
    ROLLBRIDGE_REDIS: redis://:${REDIS_PASSWORD:?Put 32 or more random hex digits in deploy/.env}@redis:6379/0
    # No port of the service is published, so only Caddy connects, from whichever network Docker picks.
    ROLLBRIDGE_TRUSTED_PROXY: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
  networks: [front, back]
  tmpfs: [/tmp]
  volumes: ["backups:/data"]
  stop_grace_period: 30s
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  dice-1: *dice
  dice-2: *dice

  postgres:
    <<: *every-container
    image: postgres:18-alpine
    user: postgres
    command: [postgres, -c, config_file=/etc/postgresql.conf, -c, "listen_addresses=*"]
    environment:
      POSTGRES_USER: rollbridge
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    networks: [back]
    tmpfs: [/tmp, /var/run/postgresql]
    volumes: ["./postgresql.conf:/etc/postgresql.conf:ro", "postgres:/var/lib/postgresql"]
    stop_grace_period: 1m
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, rollbridge]
      interval: 5s
      start_period: 5m # recovery after a crash can take a while

  # It only carries new rolls. It keeps its volume and durable settings for tables that have yet to be migrated from it.
  redis:
    <<: *every-container
    image: redis:7.2-alpine
    user: redis
    command: [redis-server, /etc/redis.conf, --requirepass, "${REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    networks: [back]
    volumes: ["./redis.conf:/etc/redis.conf:ro", "redis:/data"]
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      start_period: 5m # a large log takes a while to load

  caddy:
    <<: *every-container
    image: caddy:2-alpine
    cap_add: [NET_BIND_SERVICE]
    environment:
      DOMAIN: ${DOMAIN}
      UPSTREAMS: dice-1:8765 dice-2:8765
    ports: ["80:80", "443:443", "443:443/udp"]
    networks: [front]
    tmpfs: [/config]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    depends_on: [dice-1, dice-2]

networks:
  front:
  back:
    internal: true

volumes:
  postgres:
  redis:
  backups:
  certificates:
