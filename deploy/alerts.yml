# Rules on forkdx's own metrics. Route them past forkdx, straight to people.
groups:
  - name: forkdx
    rules:
      - alert: ForkdxDown
        expr: absent(up{job="forkdx"} == 1)
        for: 2m
        labels: { severity: critical }
        annotations: { summary: "No forkdx replica is up, so the alerts routed to it page nobody." }
      - alert: ForkdxRefusesAlerts
        expr: sum(increase(forkdx_alerts_total{result="refused"}[5m])) > 0
        for: 5m
        labels: { severity: critical }
        annotations: { summary: "forkdx cannot store alerts. Check its database and its disk." }
      - alert: ForkdxCannotDeliver
        expr: max(forkdx_outbox{state="pending"}) > 0
        for: 10m
        labels: { severity: critical }
        annotations: { summary: "Notifications have been waiting for 10 minutes. Check the receivers." }
      - alert: ForkdxNotificationParked
        expr: max(forkdx_outbox{state="parked"}) > 0
        labels: { severity: critical }
        annotations: { summary: "A receiver refused a notification. Run `forkdx incidents notifications`." }
      - alert: ForkdxCyclesStalled
        expr: time() - max by (target) (forkdx_last_cycle_timestamp_seconds) > 600
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "{{ $labels.target }} has had no cycle for 10 minutes." }
