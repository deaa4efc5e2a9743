"""Starts the tickets stack on fixed loopback ports."""

import asyncio
import json
import secrets
import shutil
from pathlib import Path
from typing import Any

import nats
from pymongo import MongoClient
from stack import HOST, Stack, is_listening

HERE = Path(__file__).parent
PORTS = {
    "traefik": 23000,
    "traefik-metrics": 23001,
    "booking-1": 23011,
    "booking-2": 23012,
    "booking-3": 23013,
    "inventory": 23020,
    "mongodb": 23030,
    "mongodb-metrics": 23031,
    "nats": 23040,
    "nats-monitor": 23041,
    "nats-metrics": 23042,
    "issuer": 23050,
    "vendor": 23060,
    "prometheus": 23090,
}
SITE = "tickets.example.com"
NATS_URL = f"nats://{HOST}:{PORTS['nats']}"
STREAM = {"name": "BOOKINGS", "subjects": ["bookings.*"], "discard": "new", "max_bytes": 50_000_000}


class Tickets(Stack):
    """Takes only the handling of processes from the first lab's stack."""

    def __init__(self, folder: Path) -> None:
        if taken := [port for port in PORTS.values() if is_listening(port)]:
            raise RuntimeError(f"These ports are in use: {taken}")
        self.ports, self.folder, self.processes = PORTS, folder, {}
        self.password = secrets.token_hex()
        shutil.copytree(HERE / "apps", folder, dirs_exist_ok=True)
        for part in ["logs", "exporters", "mongo"]:
            (folder / part).mkdir()
        for template in (HERE / "config").iterdir():
            self.write(template.name, self.filled(template.read_text()))
        self.write("vendor.json", "{}")

    def write(self, name: str, text: str) -> None:
        """Swaps the file in whole, since servers read it while they run."""
        draft = self.folder / "exporters" / name
        draft.write_text(text)
        draft.replace(self.folder / name)

    def mongo_url(self, user: str) -> str:
        return f"mongodb://{user}:{self.password}@{HOST}:{PORTS['mongodb']}/admin"

    def ask_nats(self, subject: str, body: object) -> Any:
        async def ask() -> Any:
            connection = await nats.connect(NATS_URL)
            reply = await connection.request(subject, body if isinstance(body, bytes) else json.dumps(body).encode(), 5)
            await connection.close()
            return json.loads(reply.data)

        answer = asyncio.run(ask())
        if "error" in answer:
            raise RuntimeError(f"{subject}: {answer['error']}")
        return answer

    def start(self) -> None:
        self.run("env GO111MODULE=off GOPATH=/usr/share/gocode CGO_ENABLED=0 go build -trimpath -o server ./booking")
        self.start_mongodb()
        self.start_nats()
        self.spawn("vendor", "python vendor.py $vendor")
        self.start_inventory()
        settings = f"MONGO_URL={self.mongo_url('issuer')} NATS_URL={NATS_URL} PORT=$issuer"
        self.spawn("issuer", f"{settings} python issuer.py", "logs/issuer.log")
        for name in ["booking-1", "booking-2", "booking-3"]:
            self.start_booking(name)
        self.spawn("traefik", "traefik --configFile=traefik.yml", "logs/traefik.log")
        sources = f"MONGO_URL={self.mongo_url('monitor')} NATS_MONITOR=http://{HOST}:$nats_monitor"
        self.spawn("exporters", f"{sources} MONGO_PORT=$mongodb_metrics NATS_PORT=$nats_metrics python exporters.py")
        self.wait_for("vendor", "issuer", "traefik", "nats-metrics")

    def start_mongodb(self) -> None:
        flags = f"--auth --dbpath mongo --bind_ip {HOST} --port $mongodb --nounixsocket --wiredTigerCacheSizeGB 0.25"
        self.spawn("mongodb", f"mongod {flags}", "logs/mongod.log")
        self.wait_for("mongodb")
        first: Any = MongoClient(HOST, PORTS["mongodb"])
        first.admin.command("createUser", "admin", pwd=self.password, roles=["root"])
        first.close()
        self.mongo: Any = MongoClient(self.mongo_url("admin"))
        rights = [{"role": role, "db": "tickets"} for role in ["read", "readWrite"]]
        for user, roles in {"inventory": rights, "issuer": rights, "monitor": ["clusterMonitor"]}.items():
            self.mongo.admin.command("createUser", user, pwd=self.password, roles=roles)
        self.mongo.tickets.events.insert_many(
            {"_id": n, "title": f"An evening with the ensemble {n:03}!", "venue": n % 20, "price": 2000 + n}
            for n in range(200)
        )
        self.mongo.tickets.events.create_index("venue")
        self.mongo.tickets.filters.insert_one({"pattern": "Cancelled"})

    def start_nats(self) -> None:
        self.spawn(
            "nats", f"nats-server -a {HOST} -p $nats -m $nats_monitor -js -sd $folder/nats", "logs/nats-server.log"
        )
        self.wait_for("nats")
        self.ask_nats("$JS.API.STREAM.CREATE.BOOKINGS", STREAM)
        config = {"durable_name": "issuer", "ack_policy": "explicit", "max_ack_pending": 1}
        self.ask_nats("$JS.API.CONSUMER.DURABLE.CREATE.BOOKINGS.issuer", {"stream_name": "BOOKINGS", "config": config})

    def replace(self, name: str, command: str) -> None:
        if name in self.processes:
            self.stop(name)
        self.spawn(name, command, f"logs/{name}.log")
        self.wait_for(name)

    def start_inventory(self, hosts: str = f"{SITE},{HOST}") -> None:
        settings = (
            f"DJANGO_SETTINGS_MODULE=inventory.settings ALLOWED_HOSTS={hosts} MONGO_URL={self.mongo_url('inventory')}"
        )
        flags = f"--bind {HOST}:$inventory --threads 12 --access-logfile -"
        self.replace("inventory", f"HOME=$folder {settings} gunicorn {flags} django.core.wsgi:get_wsgi_application()")

    def start_booking(self, name: str, settings: str = "FEE_CENTS=150") -> None:
        peers = f"INVENTORY_URL=http://{HOST}:$inventory PAYMENTS_URL=http://{HOST}:$vendor NATS_URL={NATS_URL}"
        self.replace(name, f"LISTEN={HOST}:{PORTS[name]} {peers} {settings} ./server")
