"""A real PgBouncer, in front of a `PostgresServer`."""

import os
import shutil
import socket

import pytest

from .postgres import PASSWORD, USER, as_server_user, server_folder
from .processes import Child, free_port


class PgBouncer(Child):
    """It has so few sessions that clients must share them in transaction mode, and it hands them out in turn."""

    def __init__(self, server, mode):
        if not (program := shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")):
            pytest.fail('pgbouncer is not installed. "make test" installs it, or says how.')
        folder, self.port = server_folder(), free_port()
        self.url = server.url.replace(f":{server.port}/", f":{self.port}/")
        (folder / "users").write_text(f'"{USER}" "{PASSWORD}"\n')
        (folder / "pgbouncer.ini").write_text(
            f"[databases]\ndice = host=127.0.0.1 port={server.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            f"auth_type = scram-sha-256\nauth_file = {folder}/users\npool_mode = {mode}\nserver_round_robin = 1\n"
            f"default_pool_size = {3 if mode == 'transaction' else 20}\n"
        )
        super().__init__([program, folder / "pgbouncer.ini"], folder / "pgbouncer.log", **as_server_user())

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
