"""Plays the golden campaign on each store, and keeps what the store held afterwards.

    python -m tests.golden.stores tests/golden/databases/VERSION

Put Redis 6 first on the PATH, as it cannot load a later Redis's file; conda-forge has it as `redis-server=6`. For the
same reason, name PostgreSQL 14's programs in POSTGRES_BIN. The keys and tokens in the files are real, and open
nothing else.

Those of a release are never made again: they stand for users' data.
"""

import hashlib
import json
import re
import secrets
import shutil
import sys
import tempfile
from pathlib import Path

from tests.cli.running import run, run_json
from tests.golden.campaign import play
from tests.harness.convention import open_convention
from tests.harness.game_night import game_state
from tests.harness.postgres import PostgresServer
from tests.harness.redis import RedisServer
from tests.harness.service import Service


def fingerprint(service, seat, last):
    """A hash of all that a seat is shown, up to seq `last`."""
    entries = service.call(seat, "GET", f"/records?before={last + 1}&limit=500")["entries"]
    shown = [[entry["record"], entry.get("roll"), entry["text"]] for entry in entries]
    assert len(shown) == last + 1
    shown += [entry["contents"] for entry in entries if "contents" in entry]
    return hashlib.sha256(json.dumps(shown, sort_keys=True).encode()).hexdigest()


def _play(service, notes):
    """Leaves the service stopped, and notes what opens its tables and what it showed."""
    try:
        service.start()
        service.host_key = run_json("host-key", "--data-dir", service.data_dir, *service.store)["key"]
        players, _ = play(service)
        seats = {name: {"table": one.table, "seat": one.seat, "token": one.token} for name, one in players.items()}
        gm = seats["open gm"]
        request = {"formula": "1d20 + @{dex}", "system": "roll20", "data": {"dex": 2.5}, "visibility": "gm"}
        request |= {"commit": service.call(gm, "GET", "")["you"]["commit"], "nonce": secrets.token_hex(16)}
        answer = service.call(gm, "POST", "/rolls", request)
        for seat in seats.values():
            seat["last"] = service.call(seat, "GET", "")["head"]["seq"]
            seat["entries"] = fingerprint(service, seat, seat["last"])
        game = {name: game_state(service, seats[name]) for name in ("open gm", "open player")}
        convention = open_convention(service)
        service.stop()
    finally:
        service.kill()
    kept = {"host_key": service.host_key, "seats": seats, "request": request, "answer": answer, "game": game}
    notes.write_text(json.dumps(kept | {"convention": convention}, indent=1) + "\n")


def _service(folder, *store):
    service = Service(folder, *store, host_key=None)
    service.store = store
    return service


def main(folder, scratch):
    folder.mkdir(parents=True)
    service = _service(scratch / "embedded")
    _play(service, folder / "embedded.json")
    shutil.copyfile(service.data_dir / "rollbridge.db", folder / "rollbridge.db")
    run("backup", folder / "embedded.backup", "--data-dir", service.data_dir)

    redis = RedisServer(scratch / "redis")
    try:
        _play(_service(scratch / "shared", "--redis", redis.start().url), folder / "redis.json")
        redis.call("SAVE")
    finally:
        redis.kill()
    shutil.copyfile(redis.folder / "dump.rdb", folder / "dump.rdb")
    keep_postgres(folder, scratch)


def keep_postgres(folder, scratch):
    postgres = PostgresServer()
    try:
        _play(_service(scratch / "postgres", "--postgres", postgres.start().url), folder / "postgres.json")
        dump = postgres.tool("pg_dump", "dice")
    finally:
        postgres.discard()
    # Older releases of psql do not know the commands that wrap a dump.
    (folder / "postgres.sql").write_text(re.sub(r"(?m)^\\(un)?restrict .*\n", "", dump), "utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(temporary))
