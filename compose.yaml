# Put POSTGRES_PASSWORD and VALKEY_PASSWORD (letters and digits) in a file named .env, with any provider's key.
# Providers' limits and prices go in config/providers.toml. Its folder is mounted, so that edits reach the containers.
x-groundscore: &groundscore
  build: .
  restart: unless-stopped
  env_file: [{ path: .env, required: false }]
  environment:
    GROUNDSCORE_DATABASE_URL: postgresql://groundscore:${POSTGRES_PASSWORD:?}@postgres/groundscore
    GROUNDSCORE_REDIS_URL: redis://:${VALKEY_PASSWORD:?}@valkey
    GROUNDSCORE_PROVIDERS: /config/providers.toml
  depends_on:
    postgres: { condition: service_healthy }
    valkey: { condition: service_started }

services:
  api:
    <<: *groundscore
    command: [api, --host, 0.0.0.0]
    ports: ["127.0.0.1:8000:8000"]
    volumes:
      - ./config:/config:ro
      - data:/data # The signing key, which also encrypts webhooks' secrets.

  worker:
    <<: *groundscore
    command: [worker]
    healthcheck: { disable: true }
    stop_grace_period: 30s
    volumes:
      - ./config:/config:ro
      - cache:/cache # The local judge's models.

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: groundscore
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, groundscore]
      interval: 2s
      retries: 30
    volumes: ["postgres:/var/lib/postgresql/data"]

  valkey:
    image: valkey/valkey:8
    restart: unless-stopped
    command: [valkey-server, --save, "", --requirepass, "${VALKEY_PASSWORD:?}"]

volumes:
  cache:
  data:
  postgres:
