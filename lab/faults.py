"""The faults that the lab can inject, each with its true cause."""

import contextlib
import signal
import threading
import urllib.request
from collections.abc import Callable
from dataclasses import dataclass

import psycopg
import pymysql
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry
from stack import HOST, Stack
from traffic import Traffic


class Saboteur:
    """It keeps the connections that it opens, since closing them would end their fault."""

    def __init__(self, stack: Stack, traffic: Traffic) -> None:
        self.stack, self.traffic = stack, traffic
        self.held: list[object] = []

    def postgres(self, *statements: str, server: str = "postgres", user: str = "shop") -> None:
        database = psycopg.connect(host=HOST, port=self.stack.ports[server], user=user, dbname="shop", autocommit=True)
        self.held.append(database)
        for statement in statements:
            database.execute(statement.encode())

    def mariadb(self, *statements: str) -> None:
        database = pymysql.connect(
            host=HOST, port=self.stack.ports["mariadb"], user="shop", database="shop", ssl_disabled=True
        )
        self.held.append(database)
        for statement in statements:
            database.cursor().execute(statement)

    def use_up(self, connect: Callable[[], None]) -> None:
        """It goes on taking each connection that comes free."""

        def take() -> None:
            while not self.traffic.stopped.wait(0.02):
                with contextlib.suppress(psycopg.Error, pymysql.Error):
                    connect()

        threading.Thread(target=take, daemon=True).start()

    def redis(self) -> redis.Redis:
        return redis.Redis(HOST, self.stack.ports["redis"], socket_timeout=1, retry=Retry(NoBackoff(), 0))

    def inject(self, service: str, fault: str) -> None:
        urllib.request.urlopen(f"http://{HOST}:{self.stack.ports[service]}/inject/{fault}", data=b"").close()

    def lock_table(self) -> None:
        self.postgres("BEGIN", "LOCK TABLE orders")

    def stall_replica(self) -> None:
        self.postgres("SELECT pg_wal_replay_pause()", server="postgres-replica", user="postgres")
        self.postgres("CREATE TABLE archive AS SELECT * FROM visits")

    def fill_redis(self) -> None:
        with contextlib.suppress(redis.RedisError):
            for number in range(10_000):
                self.redis().set(f"session:{number}", "x" * 500_000)
        self.redis().config_set("maxmemory", "56mb")

    def block_redis(self) -> None:
        with contextlib.suppress(redis.RedisError):
            self.redis().eval("while true do end", 0)

    def release_badly(self) -> None:
        self.stack.stop("catalog")
        self.stack.start_service("catalog", "1.5.0")

    def flood(self) -> None:
        self.traffic.requests_a_second *= 25

    def slow_link(self) -> None:
        self.traffic.link_delay = 0.4

    def two_at_once(self) -> None:
        self.lock_table()
        self.stack.stop("redis", signal.SIGTERM)


@dataclass
class Fault:
    component: str
    # An anomaly type, or nothing where several would be right.
    kind: str
    # A regular expression for the words that name the mechanism.
    mechanism: str
    inject: Callable[[Saboteur], None]


FAULTS = {
    "table-lock": Fault("postgres", "lock_contention", "lock", Saboteur.lock_table),
    "row-lock": Fault("mariadb", "lock_contention", "lock", lambda it: it.mariadb("UPDATE stock SET views = 0")),
    "postgres-connections": Fault("postgres", "pool_exhaustion", "connection", lambda it: it.use_up(it.postgres)),
    "mariadb-connections": Fault("mariadb", "pool_exhaustion", "connection", lambda it: it.use_up(it.mariadb)),
    "slow-query": Fault("postgres", "", "quer|rows", lambda it: it.postgres("DROP INDEX visits_by_customer")),
    "stalled-replica": Fault("postgres|postgres-replica", "", "replica.*behind", Saboteur.stall_replica),
    "redis-stopped": Fault("redis", "unavailable", "down|stopped", lambda it: it.stack.stop("redis", signal.SIGTERM)),
    "redis-full": Fault("redis", "memory_pressure", "memory", Saboteur.fill_redis),
    "redis-blocked": Fault("redis", "", "block", Saboteur.block_redis),
    "dead-upstream": Fault("orders", "unavailable", "down|reached|stopped", lambda it: it.stack.stop("orders")),
    "slow-upstream": Fault("payments", "latency_spike", "latency|time", lambda it: it.inject("payments", "slow")),
    "no-consumer": Fault("rabbitmq", "backpressure", "consumer", lambda it: it.inject("mailer", "hang")),
    "cpu-hog": Fault("catalog", "cpu_saturation", "CPU", lambda it: it.inject("catalog", "spin")),
    "leak": Fault("orders", "memory_pressure", "memory", lambda it: it.inject("orders", "leak")),
    "bad-release": Fault("catalog", "error_burst", "changed|A change to|new instances", Saboteur.release_badly),
    "flood": Fault("nginx", "traffic_surge", "load|traffic", Saboteur.flood),
    "slow-link": Fault("payments", "", "link to \\w+ is slow|network", Saboteur.slow_link),
    "two-at-once": Fault("postgres|redis", "", "lock|down|stopped", Saboteur.two_at_once),
}
