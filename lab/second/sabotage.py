"""The faults that labels.json names. Each injects, yields, and then heals."""

import resource
from collections.abc import Iterator

from servers import SITE, STREAM, Tickets


def slow_vendor(stack: Tickets) -> Iterator[None]:
    stack.write("vendor.json", '{"seconds": 4.5}')
    yield
    stack.write("vendor.json", "{}")


def few_descriptors(stack: Tickets) -> Iterator[None]:
    pid = stack.processes["booking-2"].pid
    usual = resource.prlimit(pid, resource.RLIMIT_NOFILE)
    resource.prlimit(pid, resource.RLIMIT_NOFILE, (7, usual[1]))
    yield
    resource.prlimit(pid, resource.RLIMIT_NOFILE, usual)


def backup_lock(stack: Tickets) -> Iterator[None]:
    stack.mongo.admin.command("fsync", lock=True)
    yield
    stack.mongo.admin.command("fsyncUnlock")


def poison_message(stack: Tickets) -> Iterator[None]:
    sent = stack.ask_nats("bookings.paid", b'{"event":17,"pai')
    yield
    stack.ask_nats("$JS.API.STREAM.MSG.DELETE.BOOKINGS", {"seq": sent["seq"]})


def edge_rate_limit(stack: Tickets) -> Iterator[None]:
    usual = (stack.folder / "routes.yml").read_text()
    stack.write("routes.yml", usual.replace("average: 200, burst: 200", "average: 2, burst: 2"))
    yield
    stack.write("routes.yml", usual)


def memory_leak(stack: Tickets) -> Iterator[None]:
    stack.start_booking("booking-3", "FEE_CENTS=150 CACHE_MAPS=1")
    yield
    stack.start_booking("booking-3")


def revoked_role(stack: Tickets) -> Iterator[None]:
    roles = [{"role": "readWrite", "db": "tickets"}]
    stack.mongo.admin.command("revokeRolesFromUser", "inventory", roles=roles)
    yield
    stack.mongo.admin.command("grantRolesToUser", "inventory", roles=roles)


def costly_pattern(stack: Tickets) -> Iterator[None]:
    rule = stack.mongo.tickets.filters.insert_one({"pattern": r"(\w+\s?)+sold out"})
    yield
    stack.mongo.tickets.filters.delete_one({"_id": rule.inserted_id})


def full_stream(stack: Tickets) -> Iterator[None]:
    used = stack.ask_nats("$JS.API.STREAM.INFO.BOOKINGS", b"")["state"]["bytes"]
    stack.ask_nats("$JS.API.STREAM.UPDATE.BOOKINGS", STREAM | {"max_bytes": used + 10})
    yield
    stack.ask_nats("$JS.API.STREAM.UPDATE.BOOKINGS", STREAM)


def missing_setting(stack: Tickets) -> Iterator[None]:
    stack.start_booking("booking-1", "")
    yield
    stack.start_booking("booking-1")


def changed_reply(stack: Tickets) -> Iterator[None]:
    stack.write("vendor.json", '{"decimal": true}')
    yield
    stack.write("vendor.json", "{}")


def wrong_hosts(stack: Tickets) -> Iterator[None]:
    stack.start_inventory(SITE)
    yield
    stack.start_inventory()
