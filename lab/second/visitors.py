"""Light, uneven load on Traefik, with a tally of what the visitors got."""

import http.client
import math
import random
import threading
import time
from collections import Counter

from servers import PORTS, SITE
from stack import HOST

REQUESTS_A_SECOND = 6.5
# Method, path, how many pages are asked for, and share of the load. One venue in 21 does not exist.
ROUTES = [("GET", "/api/events", 200, 5), ("POST", "/api/bookings", 200, 3), ("GET", "/venues", 21, 2)]


class Visitors:
    def __init__(self) -> None:
        self.answers: list[tuple[int, float]] = []
        self.stopped = threading.Event()
        threading.Thread(target=self.arrive, daemon=True).start()

    def arrive(self) -> None:
        while not self.stopped.wait(random.expovariate(REQUESTS_A_SECOND * (1 + math.sin(time.time() / 40) / 6))):
            method, path, pages, _ = random.choices(ROUTES, [route[3] for route in ROUTES])[0]
            threading.Thread(target=self.ask, args=[method, f"{path}/{random.randrange(pages)}"], daemon=True).start()

    def ask(self, method: str, path: str) -> None:
        start, connection = time.monotonic(), http.client.HTTPConnection(HOST, PORTS["traefik"], timeout=8)
        try:
            connection.request(method, path, headers={"Host": SITE})
            reply = connection.getresponse()
            reply.read()
            status = reply.status
        except (OSError, http.client.HTTPException):
            status = 0
        connection.close()
        self.answers.append((status, time.monotonic() - start))

    def watch(self, seconds: float) -> str:
        """Waits, and sums up the answers of that time."""
        self.answers = []
        time.sleep(seconds)
        times = sorted(taken for _, taken in self.answers) or [0.0]
        return f"{dict(Counter(status for status, _ in self.answers))}, p90 {times[len(times) * 9 // 10]:.3f} s"
