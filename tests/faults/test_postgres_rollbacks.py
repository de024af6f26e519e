"""Every way in which a PostgreSQL goes back in time, while the services run on. None may revive a shown seed."""

import asyncio
import shutil

import pytest

from tests.faults.relay import Relay
from tests.harness.postgres import copy_folder
from tests.harness.processes import eventually, wait_for


class Rollback:
    """`save` is called while the table rests, and `go_back` after it has played on."""

    def __init__(self, server, start_postgres):
        self.server, self.start_postgres, self.saved = server, start_postgres, server.home / "saved"

    def replace_data_folder(self):
        self.server.kill()
        shutil.rmtree(self.server.folder)
        self.saved.rename(self.server.folder)


class DataFolder(Rollback):
    def save(self):
        copy_folder(self.server.folder, self.saved)

    def go_back(self):
        self.replace_data_folder()
        self.server.start()


class PointInTime(Rollback):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.server.tool("pg_basebackup", "-D", self.saved, "--checkpoint=fast", "--no-sync")

    def save(self):
        self.server.call("SELECT pg_create_restore_point('resting')")

    def go_back(self):
        self.server.call("SELECT pg_switch_wal()")
        copy_folder(self.server.folder / "pg_wal", archive := self.server.home / "archive")
        self.replace_data_folder()
        (self.server.folder / "recovery.signal").touch()
        settings = (
            f"restore_command=cp {archive}/%f %p",
            "recovery_target_name=resting",
            "recovery_target_action=promote",
        )
        self.server.command += (word for setting in settings for word in ("-c", setting))
        self.server.start()


class Dump(Rollback):
    """It is restored into the running server."""

    def save(self):
        self.server.tool("pg_dump", "--format=custom", "-f", self.saved, "dice")

    def go_back(self):
        def restore():
            try:
                return self.server.tool("pg_restore", "--clean", "--single-transaction", "-d", "dice", self.saved) == ""
            except AssertionError as error:
                assert "deadlock" in str(error)  # with a roll
                return False

        wait_for(restore)


class DataOnlyDump(Rollback):
    """It is restored into the same relations, so that neither the server nor any file is new."""

    def save(self):
        self.server.tool("pg_dump", "--data-only", "-f", self.saved, "dice")

    def go_back(self):
        names = "tables", "log", "facts", "settings", "schema_version"
        clear = "LOCK rollbridge.tables IN EXCLUSIVE MODE;" + "".join(f"DELETE FROM rollbridge.{n};" for n in names)
        self.server.tool("psql", "-X1", "-v", "ON_ERROR_STOP=1", "-d", "dice", "-c", clear, "-f", self.saved)


class CopiedDatabase(Rollback):
    """The copy has the very same bytes, in the same running server."""

    def with_no_sessions(self, *statements):
        closing = "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = 'dice'"
        allow = "ALTER DATABASE dice ALLOW_CONNECTIONS "
        self.server.call(f"{allow}false", closing, *statements, f"{allow}true", database="postgres")

    def save(self):
        self.with_no_sessions("CREATE DATABASE saved TEMPLATE dice OWNER dice")

    def go_back(self):
        self.with_no_sessions("DROP DATABASE dice WITH (FORCE)", "ALTER DATABASE saved RENAME TO dice")


@pytest.mark.parametrize("way", [DataFolder, PointInTime, Dump, DataOnlyDump, CopiedDatabase])
async def test_going_back(way, redis_server, postgres_server, start_postgres, start_pair, start_game):
    rollback = way(postgres_server, start_postgres)
    game = await start_game(*await start_pair(redis_server.url, postgres_server.url))
    await game.rest()
    await asyncio.to_thread(rollback.save)
    kept = len(game.acknowledged)
    game.resume()
    await game.goes_on()
    await game.goes_on()
    await asyncio.to_thread(rollback.go_back)
    await game.check_went_back(kept)


async def test_promoting_a_standby_that_was_behind(
    redis_server, postgres_server, start_postgres, start_pair, start_game
):
    """As behind a DNS name or a load balancer, which then leads to the standby."""
    standby = start_postgres(standby_of=postgres_server)
    async with Relay(postgres_server.port) as relay:
        url = postgres_server.url.replace(f":{postgres_server.port}/", f":{relay.own_port}/")
        game = await start_game(*await start_pair(redis_server.url, url))
        await game.rest()
        head = "SELECT hash FROM rollbridge.tables"
        await eventually(lambda: standby.call(head) == postgres_server.call(head))
        standby.call("ALTER SYSTEM SET primary_conninfo = ''", "SELECT pg_reload_conf()")
        await eventually(lambda: not postgres_server.call("SELECT 1 FROM pg_stat_replication"))
        kept = len(game.acknowledged)
        game.resume()
        await game.goes_on()
        relay.port = standby.port
        await asyncio.to_thread(postgres_server.kill)
        await game.is_refused()
        assert not any(watcher.diverged for watcher in game.watchers), "a standby was read"
        await asyncio.to_thread(standby.call, "SELECT pg_promote()")
        await game.check_went_back(kept)
