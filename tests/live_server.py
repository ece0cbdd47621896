"""`jufa serve` in a process of its own, on loopback, for the tests and the benchmark."""

import json
import re
import subprocess
import sys
import time
from http.client import HTTPConnection
from urllib.parse import quote


class LiveServer:
    def __init__(self, folder, *options):
        self.command = [sys.executable, "-m", "jufa", "serve", str(folder), *options]

    def start(self):
        """Each start takes a free port, since the last one may have gone to another program."""
        command = [*self.command, "--port", "0"]
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8")
        line = self.process.stderr.readline()
        found = re.search(r"http://127\.0\.0\.1:(\d+)/", line)
        assert found, line
        self.url, self.port = found[0], int(found[1])
        Client(self).send("GET", "session")
        return self

    def kill(self):
        """Without warning. Gives what it logged."""
        self.process.kill()
        return self.process.communicate()[1]

    __enter__ = start

    def __exit__(self, *_):
        self.process.terminate()
        self.log = self.process.communicate()[1]


class Client:
    """One person on one connection."""

    def __init__(self, server, person="tester"):
        self.server = server
        self.connection = HTTPConnection("127.0.0.1", server.port, timeout=300)
        self.headers = {"X-Jufa-Person": quote(person), "Content-Type": "application/json"}

    def send(self, method, path, body=None):
        """The status and the bytes of the reply."""
        content = json.dumps(body).encode() if isinstance(body, dict) else body
        try:
            self.connection.request(method, f"/api/{path}", content, self.headers)
            reply = self.connection.getresponse()
            return reply.status, reply.read()
        except Exception:
            self.connection.close()
            self.connection.port = self.server.port
            raise

    def call(self, method, path, body=None):
        status, content = self.send(method, path, body)
        assert status < 300, (method, path, status, content)
        return json.loads(content)

    def new_project(self, name, text, order="file"):
        self.call("POST", "projects", {"name": name})
        job = self.call("POST", f"projects/{name}/import?order={order}", text.encode())
        while job["state"] == "running":
            time.sleep(0.1)
            job = self.call("GET", f"projects/{name}/job")
        assert job["state"] == "done", job
        return job["result"]

    def __del__(self):
        self.connection.close()
