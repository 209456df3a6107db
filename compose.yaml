# Credence on PostgreSQL and Redis, for an https proxy in front of port 8000. See docs/deploying.md.
x-credence: &credence
  build: .
  init: true
  restart: unless-stopped
  environment:
    CREDENCE_URL: ${CREDENCE_URL:?Set the public https address}
    CREDENCE_SECRET_KEY: ${CREDENCE_SECRET_KEY:?Set 50 or more random characters}
    DATABASE_URL: postgres://credence:${POSTGRES_PASSWORD:?Set random letters and digits}@postgres/credence
    REDIS_URL: redis://redis
    EMAIL_URL: ${EMAIL_URL:-}
    EMAIL_FROM: ${EMAIL_FROM:-}
    EMAIL_PER_MINUTE: ${EMAIL_PER_MINUTE:-}
    CREDENCE_PROXIES: ${CREDENCE_PROXIES:-}
    CREDENCE_EQUAL_PRIORITY: ${CREDENCE_EQUAL_PRIORITY:-}
    CREDENCE_START_METHOD: ${CREDENCE_START_METHOD:-}
    CREDENCE_DEBUG: ${CREDENCE_DEBUG:-}
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }

services:
  web:
    <<: *credence
    ports: ["127.0.0.1:8000:8000"]
  worker:
    <<: *credence
    command: ["credence", "worker"]
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: credence
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=credence"]
      interval: 2s
      retries: 30
  redis:
    image: redis:7
    restart: unless-stopped
    # Nothing in Redis needs keeping: the sweep sends again whatever is lost.
    command: ["redis-server", "--save", ""]

volumes:
  database:
