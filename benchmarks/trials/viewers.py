"""A crowd that watches one page, as the page's own script does."""

import asyncio
import random
import re
import time
from collections import Counter

EVERY = 3
"""Seconds between one viewer's requests."""


def watch(port: int, path: str, viewers: int, seconds: float) -> Counter[int]:
    """How many answers had each status."""
    statuses: Counter[int] = Counter()

    async def crowd() -> None:
        until = time.monotonic() + seconds
        await asyncio.gather(*(_viewer(port, path, until, statuses) for _ in range(viewers)))

    asyncio.run(crowd())
    return statuses


async def _viewer(port: int, path: str, until: float, statuses: Counter[int]) -> None:
    """Like a browser, it keeps its connection for as long as the server lets it."""
    version, streams = "", None
    await asyncio.sleep(random.uniform(0, EVERY))
    while time.monotonic() < until:
        if streams is None or streams[0].at_eof():
            streams = await asyncio.open_connection("127.0.0.1", port)
        reader, writer = streams
        writer.write(f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n{version}\r\n".encode())
        head = (await reader.readuntil(b"\r\n\r\n")).decode()
        status = int(head.split()[1])
        if status != 304:
            await reader.readexactly(int(_header(head, "Content-Length")))
        if _header(head, "Connection") == "close":
            writer.close()
            streams = None
        statuses[status] += 1
        version = f"If-None-Match: {_header(head, 'ETag')}\r\n"
        await asyncio.sleep(EVERY * random.uniform(0.85, 1.15))
    if streams:
        streams[1].close()


def _header(head: str, name: str) -> str:
    found = re.search(rf"\n{name}: ([^\r]*)", head, re.IGNORECASE)
    return found[1] if found else ""
