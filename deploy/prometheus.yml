global: { scrape_interval: 15s, evaluation_interval: 15s }
rule_files: [alerts.yml]
alerting:
  alertmanagers: [{ static_configs: [{ targets: ["alertmanager:9093"] }] }]
scrape_configs:
  - job_name: node
    static_configs: [{ targets: ["node:9100"] }]
  - job_name: forkdx
    authorization: { credentials_file: /run/secrets/token }
    static_configs: [{ targets: ["forkdx:7878"] }]
