"""All use of arq. Redis only wakes workers: the work itself is in PostgreSQL, so a flush or an outage loses nothing."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any

import msgspec
from arq import ArqRedis, Worker, func
from redis.asyncio import ConnectionPool
from redis.exceptions import RedisError

from groundscore_application.config.settings import URL_ADVICE, check_password_is_encoded
from groundscore_schemas.errors import Invalid, bad_setting

QUEUE = "groundscore:wake"
OUTAGES = (RedisError, OSError)

log = logging.getLogger(__name__)


def open_redis(url: str) -> ArqRedis:
    # arq's own URL parser neither decodes passwords nor checks a TLS server's name.
    tls = {"ssl_check_hostname": True} if url.startswith("rediss:") else {}
    try:
        check_password_is_encoded(url)
        pool = ConnectionPool.from_url(url, socket_connect_timeout=2, socket_timeout=2, **tls)
        # This tries the URL's options, without connecting.
        pool.make_connection()  # type: ignore[no-untyped-call]
    except (TypeError, RedisError) as error:
        raise Invalid(bad_setting(f"GROUNDSCORE_REDIS_URL has an option that cannot be used: {error}")) from None
    except ValueError:
        # Its message can quote the password.
        raise Invalid(bad_setting(f"GROUNDSCORE_REDIS_URL is not a usable URL. {URL_ADVICE}")) from None
    return ArqRedis(
        pool, job_serializer=msgspec.msgpack.encode, job_deserializer=msgspec.msgpack.decode, default_queue_name=QUEUE
    )


async def wake_workers(redis: ArqRedis) -> None:
    """Tell the workers that there is work. Call it after the transaction that added the work has committed."""
    try:
        await redis.enqueue_job("wake", _expires=60)
    except OUTAGES as error:
        log.warning("Could not wake the workers, which will find the work by themselves: %s", type(error).__name__)


async def listen(redis: ArqRedis, on_wake: Callable[[], None]) -> None:
    """Take wake-up jobs until cancelled, through any number of Redis restarts."""

    async def wake(ctx: dict[Any, Any], *args: Any, **kwargs: Any) -> None:
        on_wake()

    while True:
        worker = Worker(
            [func(wake, name="wake", keep_result=0)],
            queue_name=QUEUE,
            redis_pool=redis,
            handle_signals=False,
            job_timeout=1,
            poll_delay=0.01,
            job_serializer=msgspec.msgpack.encode,
            job_deserializer=msgspec.msgpack.decode,
        )
        try:
            await worker.main()
        except OUTAGES as error:
            log.warning("Redis is unreachable (%s). Polling PostgreSQL for work meanwhile.", type(error).__name__)
            await asyncio.sleep(2)
