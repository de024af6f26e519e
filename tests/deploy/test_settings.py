"""What the deployment files ask of the command, checked without their engines."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from rollbridge.cli.host.serve import serve

DEPLOY = Path(__file__).parents[2] / "deploy"


def test_every_variable_is_one_that_serve_reads():
    files = [path for path in DEPLOY.rglob("*") if path.is_file() and not path.name.startswith(".")]
    files = [path for path in files if "relay" not in path.name]  # test_relay_settings.py has those
    used = {name for path in files for name in re.findall(r"ROLLBRIDGE_\w+", path.read_text("utf-8"))}
    read = {name for option in serve.params for name in re.findall(r"\w+", str(option.envvar))}
    assert used - read == {"ROLLBRIDGE_HOST_KEY"}


def test_the_images_health_check_fails_while_the_store_is_away(start_service, redis_server):
    dockerfile = (DEPLOY / "Dockerfile").read_text("utf-8").replace("\\\n", "")
    _, *arguments = json.loads(re.search(r"HEALTHCHECK .* CMD (.*)", dockerfile)[1])
    service = start_service("--redis", redis_server.url)

    def check():
        env = os.environ | {"ROLLBRIDGE_PORT": str(service.port)}
        return subprocess.run([sys.executable, *arguments], env=env).returncode

    assert check() == 0
    redis_server.kill()
    assert check() == 1
