"""A real PostgreSQL server. As root it runs as the user `postgres` or `nobody`, since it refuses to run as root."""

import atexit
import contextlib
import itertools
import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import psutil
import pytest

from .processes import PATIENCE, Child, free_port, wait_for

USER, PASSWORD = "dice", "a-password-for-the-tests"

_SERVER_SETTINGS = "listen_addresses=127.0.0.1", "unix_socket_directories=", "dynamic_shared_memory_type=mmap"


def deployed_settings():
    """The lines of deploy/postgresql.conf, which the server's user may not be able to read."""
    lines = (Path(__file__).parents[2] / "deploy/postgresql.conf").read_text("utf-8").splitlines()
    return [line.replace(" ", "") for line in lines if line and not line.startswith("#")]


@cache
def _programs():
    """The folder of the server's programs, which Debian keeps off the PATH. POSTGRES_BIN picks another version."""
    on_path = [Path(found).resolve()] if (found := shutil.which("initdb")) else []
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    if not (folder := os.environ.get("POSTGRES_BIN") or next((path.parent for path in on_path + debian[::-1]), None)):
        pytest.fail('PostgreSQL is not installed. "make test" installs it, or says how.')
    return Path(folder)


@cache
def as_server_user():
    """What `Popen` needs to run a program as the server's user."""
    if os.geteuid():
        return {}
    user = pwd.getpwnam("postgres" if "postgres" in {user.pw_name for user in pwd.getpwall()} else "nobody")
    return {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": [], "cwd": "/"}


def _run(*command, stdin=None):
    done = subprocess.run([*map(str, command)], input=stdin, capture_output=True, text=True, **as_server_user())
    assert done.returncode == 0, done.stderr
    return done.stdout


def server_folder():
    """A new folder that the server's user owns, since it cannot enter pytest's. It goes when this process ends."""
    user = as_server_user()
    folder = Path(tempfile.mkdtemp(prefix="rollbridge-postgres-", dir="/tmp" if user else None))  # TMPDIR may be root's
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    if user:
        os.chown(folder, user["user"], user["group"])
    return folder


def copy_folder(source, target):
    """Copy a data folder with its owner, as a host would. A running server may remove files meanwhile."""
    subprocess.run(["cp", "-Rp", source, target], capture_output=True, **as_server_user())


@cache
def _new_cluster():
    """The superuser `postgres` needs no password, and all other users do."""
    folder = server_folder() / "data"
    _run(_programs() / "initdb", "-D", folder, "-U", "postgres", "-E", "UTF8", "--no-locale", "--no-sync")
    rules = "host all,replication postgres 127.0.0.1/32 trust", "host all all 127.0.0.1/32 scram-sha-256"
    rules += ("local all all scram-sha-256",)
    (folder / "pg_hba.conf").write_text("\n".join(rules))
    setup = f"CREATE ROLE {USER} LOGIN PASSWORD '{PASSWORD}'\nCREATE DATABASE dice OWNER {USER}\n"
    _run(_programs() / "postgres", "--single", "-F", "-D", folder, "postgres", stdin=setup)
    return folder


class PostgresServer(Child):
    """A server with the database `dice`, whose owner is an ordinary user. `settings` are such as "fsync=off".

    With `standby_of` it is a streaming standby of that server. With `data` it runs on that folder, and keeps it.
    """

    def __init__(self, *settings, standby_of=None, data=None):
        self.home, self.port = server_folder(), free_port()
        self.folder, self.url, self._names = data or self.home / "data", self.url_of("dice"), itertools.count()
        if standby_of:
            standby_of.tool("pg_basebackup", "-D", self.folder, "-R", "--checkpoint=fast", "--no-sync")
        elif not self.folder.exists():
            copy_folder(_new_cluster(), self.folder)
        options = (word for setting in (*_SERVER_SETTINGS, f"port={self.port}", *settings) for word in ("-c", setting))
        command = _programs() / "postgres", "-D", self.folder, *options
        super().__init__(command, self.home / "server.log", **as_server_user())

    def url_of(self, database, user=USER, password=PASSWORD):
        return f"postgresql://{user}:{password}@127.0.0.1:{self.port}/{database}"

    def answers(self):
        command = _programs() / "pg_isready", "-h", "127.0.0.1", "-p", str(self.port), "-U", "postgres"
        return subprocess.run(command, capture_output=True).returncode == 0

    def tool(self, program, *arguments, stdin=None):
        """The output of one of PostgreSQL's clients, run as the superuser."""
        return _run(
            _programs() / program, "-h", "127.0.0.1", "-p", self.port, "-U", "postgres", *arguments, stdin=stdin
        )

    def call(self, *statements, database="dice"):
        """What psql prints for these statements, with no headings."""
        commands = (word for statement in statements for word in ("-c", statement))
        return self.tool("psql", "-XAtq", "-v", "ON_ERROR_STOP=1", "-d", database, *commands).strip()

    def restore_dump(self, sql):
        self.tool("psql", "-X1", "-v", "ON_ERROR_STOP=1", "-d", "dice", stdin=sql)

    def new_database(self):
        """The URL of a new, empty database."""
        self.call(f"CREATE DATABASE {(name := f'dice{next(self._names)}')} OWNER {USER}")
        return self.url_of(name)

    def processes(self):
        """The server and its children, each of which is in a session of its own."""
        server = psutil.Process(self.process.pid)
        return [server, *server.children()]

    def signal_all(self, number):
        """Send a signal to every process of the server, and return them."""
        self.process.send_signal(signal.SIGSTOP)  # so that it starts no child meanwhile
        for process in reversed(processes := self.processes()):
            with contextlib.suppress(psutil.NoSuchProcess):
                process.send_signal(number)
        return processes

    def stop(self):
        self.process.send_signal(signal.SIGINT)  # SIGTERM would wait for the clients to leave
        return self.process.wait(PATIENCE)

    def kill(self):
        """As a crash: no process gets to write anything."""
        if self.process and self.process.poll() is None:
            killed = self.signal_all(signal.SIGKILL)
            self.process.wait()
            wait_for(lambda: all(map(_has_ended, killed)), "PostgreSQL's processes to end")

    def discard(self):
        """End the server so that it frees its shared memory, and remove its files."""
        if self.process and self.process.poll() is None:
            self.signal_all(signal.SIGCONT)
            self.process.send_signal(signal.SIGQUIT)
            self.process.wait(PATIENCE)
        shutil.rmtree(self.home, ignore_errors=True)


def _has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
