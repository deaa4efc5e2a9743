# Has Argo CD send each finished sync to forkdx's hook of the type `argocd`. Add these keys to the data of
# argocd-notifications-cm, and put the hook's secret into argocd-notifications-secret as `forkdx-secret`.
service.webhook.forkdx: |
  url: https://forkdx.example.com/api/v1/hooks/argocd
  headers: [{ name: Authorization, value: Bearer $forkdx-secret }]
template.forkdx: |
  webhook:
    forkdx: { method: POST, body: "{{toJson .app}}" }
trigger.on-forkdx: |
  - when: app.status.operationState != nil and app.status.operationState.phase in ['Succeeded', 'Failed', 'Error']
    oncePer: app.status.operationState?.finishedAt
    send: [forkdx]
subscriptions: |
  - { recipients: [forkdx], triggers: [on-forkdx] }
