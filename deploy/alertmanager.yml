route:
  receiver: forkdx
  group_wait: 5s
  routes:
    # forkdx cannot report its own death.
    - { matchers: ['alertname=~"Forkdx.*"'], receiver: people }
receivers:
  - name: forkdx
    webhook_configs:
      - url: http://forkdx:7878/api/v1/alerts
        max_alerts: 1000
        http_config: { authorization: { credentials_file: /run/secrets/token } }
  # Give this one your pager or chat.
  - name: people
