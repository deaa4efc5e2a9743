"""Issues a ticket for each paid booking, in order."""

import asyncio
import json
import logging
import os
from typing import Any

import nats
from prometheus_client import Counter, Histogram, start_http_server
from pymongo import AsyncMongoClient

MESSAGES = Counter("messages_processed", "Messages handled", ["status"])
DURATION = Histogram("message_processing_seconds", "Time to handle a message")
log = logging.getLogger("issuer")


async def handle(message: Any, tickets: Any) -> None:
    try:
        with DURATION.time():
            ticket = await tickets.insert_one(json.loads(message.data))
    except Exception:
        log.exception("could not handle message seq=%d", message.metadata.sequence.stream)
        MESSAGES.labels("error").inc()
        await message.nak(delay=1)
    else:
        log.info("issued ticket %s", ticket.inserted_id)
        MESSAGES.labels("ok").inc()
        await message.ack()


async def main() -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    client: Any = AsyncMongoClient(os.environ["MONGO_URL"], appname="issuer", socketTimeoutMS=5000)
    connection = await nats.connect(os.environ["NATS_URL"])
    subscription = await connection.jetstream().pull_subscribe_bind("issuer", "BOOKINGS")
    start_http_server(int(os.environ["PORT"]), "127.0.0.1")
    while True:
        try:
            messages = await subscription.fetch(1, timeout=2)
        except TimeoutError:
            continue
        for message in messages:
            await handle(message, client.tickets.tickets)


if __name__ == "__main__":
    asyncio.run(main())
