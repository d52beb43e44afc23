"""A throwaway PostgreSQL server on loopback, from the installed binaries."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

PASSWORD = "s3cret-Xp"


def binaries():
    if os.name == "nt":
        return None  # Wine would find the Linux programs, and be unable to run them.
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = debian[-1] if debian else shutil.which("initdb")
    return Path(initdb).resolve().parent if initdb else None


def pooler():
    return shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    def __init__(self, durable=False):
        self.bin = binaries()
        self.folder = Path(tempfile.mkdtemp(prefix="xpledger-postgres-"))
        # PostgreSQL refuses to run as root.
        self.user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        self.port = free_port()
        self.address = f"postgresql://referee:{PASSWORD}@127.0.0.1:{self.port}/postgres"
        self.durable = durable

    def __enter__(self):
        (self.folder / "password").write_text(PASSWORD)
        flags = "-D data -U referee -A md5 --pwfile password -E UTF8 --no-locale --no-sync"
        self._run("initdb", *flags.split())
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop(check=False)
        shutil.rmtree(self.folder)

    def url(self):
        """The URL of a schema that nobody has used."""
        return f"{self.address}?schema=s{uuid.uuid4().hex}"

    def start(self):
        fsync = "on" if self.durable else "off"
        options = f"-p {self.port} -h 127.0.0.1 -k '' -c fsync={fsync}"
        self._run("pg_ctl", "-D", "data", "-l", "log", "-o", options, "-w", "start")

    def stop(self, check=True):
        """As a power cut would."""
        self._run("pg_ctl", "-D", "data", "-m", "immediate", "-w", "stop", check=check)

    @contextmanager
    def pooled(self, mode):
        """Gives the port of a PgBouncer before the server."""
        port = free_port()
        (self.folder / "users").write_text(f'"referee" "{PASSWORD}"')
        (self.folder / "pooler.ini").write_text(
            f"[databases]\npostgres = host=127.0.0.1 port={self.port}\n[pgbouncer]\n"
            f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            f"auth_type = plain\nauth_file = users\npool_mode = {mode}\nlog_connections = 0\n"
        )
        with subprocess.Popen(
            [pooler(), "pooler.ini"], cwd=self.folder, user=self.user, stderr=subprocess.PIPE
        ) as process:
            try:
                assert any(b"process up" in line for line in process.stderr)
                yield port
            finally:
                process.kill()

    def _run(self, program, *arguments, check=True):
        subprocess.run(
            [self.bin / program, *arguments],
            cwd=self.folder,
            user=self.user,
            check=check,
            stdout=subprocess.DEVNULL,
        )
