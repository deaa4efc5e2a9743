groups:
- name: tickets
  rules:
  - {alert: TargetDown, for: 10s, labels: {severity: critical}, expr: 'up == 0'}
  - {alert: HighErrorRate, for: 10s, labels: {severity: critical}, annotations: {summary: "More than 5% of requests fail"},
     expr: 'sum by (service)(rate(traefik_service_requests_total{code=~"5.."}[30s])) / sum by (service)(rate(traefik_service_requests_total[30s])) > 0.05'}
  - {alert: HighLatencyP90, for: 10s, labels: {severity: warning}, annotations: {summary: "p90 above 500 ms"},
     expr: 'histogram_quantile(0.9, sum by (service,le)(rate(traefik_service_request_duration_seconds_bucket[30s]))) > 0.5'}
  - {alert: ConsumerBacklog, for: 10s, labels: {severity: warning}, expr: 'jetstream_consumer_num_pending > 20'}
  - {alert: HighMemory, for: 10s, labels: {severity: warning}, expr: 'process_resident_memory_bytes > 300e6'}
