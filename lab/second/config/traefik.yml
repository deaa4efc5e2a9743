global: {checkNewVersion: false, sendAnonymousUsage: false}
entryPoints:
  web: {address: "127.0.0.1:$traefik"}
  metrics: {address: "127.0.0.1:$traefik_metrics"}
providers:
  file: {filename: routes.yml, watch: true}
log: {level: INFO, noColor: true}
accessLog: {filePath: logs/traefik-access.log}
metrics:
  prometheus: {entryPoint: metrics}
