# forkdx watching this host: FORKDX_TOKEN=a-long-secret docker compose up, then open http://127.0.0.1:7878
name: forkdx
services:
  forkdx:
    build: { context: .., dockerfile: deploy/Dockerfile }
    environment:
      FORKDX_TOKEN: ${FORKDX_TOKEN:?choose a token}
    ports: ["127.0.0.1:7878:7878"]
    volumes: ["./forkdx.toml:/etc/forkdx/forkdx.toml:ro", "forkdx:/data"]
    stop_grace_period: 35s
    restart: unless-stopped
  prometheus:
    image: prom/prometheus:v2.53.0
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./prometheus.yml:/etc/prometheus/prometheus.yml:ro", "./alerts.yml:/etc/prometheus/alerts.yml:ro"]
    secrets: [token]
  alertmanager:
    image: prom/alertmanager:v0.27.0
    volumes: ["./alertmanager.yml:/etc/alertmanager/alertmanager.yml:ro"]
    secrets: [token]
  node:
    image: prom/node-exporter:v1.8.2
secrets:
  token: { environment: FORKDX_TOKEN }
volumes:
  forkdx:
