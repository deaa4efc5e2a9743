http:
  routers:
    booking: {entryPoints: [web], rule: "PathPrefix(`/api`)", service: booking, middlewares: [limit]}
    inventory: {entryPoints: [web], rule: "PathPrefix(`/venues`)", service: inventory, middlewares: [limit]}
  middlewares:
    limit:
      rateLimit: {average: 200, burst: 200}
  services:
    booking:
      loadBalancer:
        servers:
        - url: http://127.0.0.1:$booking_1
        - url: http://127.0.0.1:$booking_2
        - url: http://127.0.0.1:$booking_3
    inventory:
      loadBalancer:
        servers:
        - url: http://127.0.0.1:$inventory
