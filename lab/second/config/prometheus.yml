global: {scrape_interval: 5s, scrape_timeout: 4s, evaluation_interval: 5s}
rule_files: [rules.yml]
scrape_configs:
- {job_name: traefik, static_configs: [{targets: ["127.0.0.1:$traefik_metrics"]}]}
- job_name: booking
  static_configs: [{targets: ["127.0.0.1:$booking_1", "127.0.0.1:$booking_2", "127.0.0.1:$booking_3"]}]
- {job_name: inventory, static_configs: [{targets: ["127.0.0.1:$inventory"]}]}
- {job_name: issuer, static_configs: [{targets: ["127.0.0.1:$issuer"]}]}
- {job_name: mongodb, static_configs: [{targets: ["127.0.0.1:$mongodb_metrics"]}]}
- {job_name: nats, static_configs: [{targets: ["127.0.0.1:$nats_metrics"]}]}
