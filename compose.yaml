# The site, a run each night, and two workers. See docs/census/operations.md.
x-assay: &assay
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  # To check packages, uncomment these lines and `--packages` below. Docker's defaults refuse the sandbox, so
  # without them no package is started. They remove three of Docker's protections from these containers, which
  # still run as an ordinary user with no capabilities: use a machine that holds nothing else of value.
  # security_opt:
  #   - seccomp=unconfined # lets it create user namespaces
  #   - apparmor=unconfined # lets it mount inside them
  #   - systempaths=unconfined # lets it mount a fresh /proc
  depends_on:
    database: { condition: service_healthy }
  environment:
    DATABASE_URL: postgres://assay@database/assay
    # Apart from the URL, where some of its characters would need escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    ASSAY_CONTACT: ${ASSAY_CONTACT:?give an address where publishers can reach you}
    ASSAY_WEBHOOK_URL:
    ASSAY_WEBHOOK_SECRET:

services:
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: assay
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, assay]
      interval: 5s
      retries: 12

  site:
    <<: *assay
    command:
      - serve
      - --host=0.0.0.0
      - --schedule=0 3 * * *
      - --contact=${ASSAY_CONTACT}
      # - --packages
    ports: ["127.0.0.1:8080:8080"]
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:8080/healthz').then((r) => process.exit(r.ok ? 0 : 1))"]
      interval: 30s

  worker:
    <<: *assay
    command: [worker]
    deploy: { replicas: 2 }

volumes:
  database:
