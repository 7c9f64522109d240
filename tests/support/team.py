"""A team's own deployment on loopback: PostgreSQL and Redis over TLS with passwords, and separate processes.

groundscore gets only the two URLs, and a database role that is no superuser.
"""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import quote

import httpx

from groundscore_application.config.settings import load_settings
from groundscore_cli.embedded.accounts import hand_over, initdb_id, running_as
from groundscore_cli.embedded.children import Child
from groundscore_cli.embedded.programs import postgres_folder, valkey_program
from tests.support.service import GROUNDSCORE, Client, eventually

PASSWORD = "p@ss/word:%41"
AS_OWNER = running_as(initdb_id())


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_ready(url):
    with contextlib.suppress(httpx.TransportError):
        return httpx.get(f"{url}/readyz", verify=False).is_success


class Team(contextlib.ExitStack):
    def __init__(self, **variables):
        super().__init__()
        self.variables = variables

    def __enter__(self):
        # Not under a test's own folder, which the servers' user cannot reach.
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(dir="/tmp")))
        hand_over(self.folder, initdb_id())
        self.log = self.enter_context((self.folder / "log").open("ab"))
        self.certificate, self.secret = self.folder / "server.crt", self.folder / "server.key"
        subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
        files = ["-out", self.certificate, "-keyout", self.secret]
        self._run(shutil.which("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject, *files)
        self.secret.chmod(0o600)
        self.env = os.environ | self.variables | {"GROUNDSCORE_DATA_DIR": str(self.folder / "data")}
        self.env["GROUNDSCORE_DATABASE_URL"] = self._start_postgres()
        self.env["GROUNDSCORE_REDIS_URL"] = self._start_redis()
        return self

    def start_api(self):
        port = free_port()
        child = self._child("api", [*GROUNDSCORE, "api", f"--port={port}"], env=self.env)
        child.url = f"http://127.0.0.1:{port}"
        return child

    def start_worker(self, command=(*GROUNDSCORE, "worker")):
        env = {name: value for name, value in self.env.items() if name != "GROUNDSCORE_DATA_DIR"}
        return self._child("worker", command, env=env)

    def client(self, api):
        key = json.loads(self.groundscore("keys", "create", "--role=admin", "--json").stdout)["key"]
        eventually(lambda: is_ready(api.url), 120)
        return self.enter_context(Client(api.url, key))

    def groundscore(self, *arguments, **variables):
        return subprocess.run([*GROUNDSCORE, *arguments], env=self.env | variables, capture_output=True, text=True)

    def new_database(self, name):
        self._superuser(f"CREATE DATABASE {name} OWNER scorer")
        options = f"sslmode=verify-full&sslrootcert={self.certificate}"
        return f"postgresql://scorer:{quote(PASSWORD, safe='')}@localhost:{self.port}/{name}?{options}"

    def _start_postgres(self):
        self.programs, self.port = postgres_folder(load_settings().cache_path), free_port()
        cluster = self.folder / "postgres"
        self._run(self.programs / "initdb", cluster, "--no-sync", "--username=admin", "--encoding=UTF8", "--locale=C")
        (cluster / "pg_hba.conf").write_text("local all admin trust\nhostssl all scorer all scram-sha-256\n")
        flags = [
            f"--port={self.port}",
            "--ssl=on",
            f"--ssl_cert_file={self.certificate}",
            f"--ssl_key_file={self.secret}",
        ]
        command = [self.programs / "postgres", "-D", cluster, "-k", self.folder, *flags]
        self.postgres = self._child("postgres", command, signal.SIGINT, signal.SIGINT, **AS_OWNER)
        eventually(lambda: (pid := cluster / "postmaster.pid").exists() and "\nready" in pid.read_text())
        self._superuser(f"CREATE ROLE scorer LOGIN PASSWORD '{PASSWORD}'")
        return self.new_database("groundscore")

    def _start_redis(self):
        port = free_port()
        tls = ["--tls-port", port, "--tls-cert-file", self.certificate, "--tls-key-file", self.secret]
        flags = [
            "--port",
            0,
            "--bind",
            "127.0.0.1",
            "--tls-auth-clients",
            "no",
            "--requirepass",
            PASSWORD,
            "--save",
            "",
        ]
        self.redis = self._child("redis", [valkey_program(load_settings().cache_path), *tls, *flags], **AS_OWNER)
        return f"rediss://:{quote(PASSWORD, safe='')}@localhost:{port}?ssl_ca_certs={self.certificate}"

    def _superuser(self, statement):
        self._run(
            self.programs / "psql", "-h", self.folder, "-p", self.port, "-U", "admin", "postgres", "-c", statement
        )

    def _run(self, *command):
        subprocess.run(list(map(str, command)), check=True, stdout=self.log, stderr=self.log, **AS_OWNER)

    def _child(self, name, command, *arguments, **options):
        child = Child(name, list(map(str, command)), *arguments, stdout=self.log, stderr=self.log, **options)
        self.callback(child.stop)
        return child
