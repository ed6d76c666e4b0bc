"""Servers on loopback, and requests to them."""

import shutil
import socket
import subprocess
import sys
import threading
import time
import urllib.error
import urllib.request
from contextlib import contextmanager, suppress
from http.server import ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlencode

import psutil
import pytest

PATIENCE = 90  # seconds, which only a fault uses up, however busy the machine is


def wait_until(condition, what, seconds=PATIENCE):
    """Return a function's result as soon as that is true."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain until {what}"
        time.sleep(0.02)
    return result


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(handler):
    """Run a request handler on loopback, and give its address."""
    handler.log_message = lambda *_: None
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def running(command, url, **options):
    """Run a server's program, and enter the block once it answers at a URL."""

    def answers():
        assert process.poll() is None, f"{command[0]} has ended"
        try:
            return get(url)[0] == 200
        except OSError:
            return False

    with subprocess.Popen(command, **options) as process:
        try:
            wait_until(answers, f"{command[0]} answers")
            yield
        finally:
            _kill_with_children(process)


def _kill_with_children(process):
    """A program may be a script that starts the server itself."""
    if process.poll() is None:
        for child in psutil.Process(process.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                child.kill()
        process.kill()


@contextmanager
def oxigraph_server(*options):
    """Run a real, empty store on loopback, and give its address."""
    program = shutil.which("oxigraph", path=Path(sys.executable).parent) or shutil.which("oxigraph")
    if not program:
        pytest.skip("the oxigraph server is not installed")
    address = f"127.0.0.1:{free_port()}"
    with running([program, "serve", "--bind", address, *options], f"http://{address}/query?query=ASK%7B%7D"):
        yield f"http://{address}"


def get(url, data=None, headers=None, **parameters):
    """Return the status, the headers and the text of a response, be it an error or not."""
    if parameters:
        url += "?" + urlencode(parameters, doseq=True)
    request = urllib.request.Request(url, data, headers or {})
    try:
        response = urllib.request.urlopen(request, timeout=PATIENCE)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        return response.status, response.headers, response.read().decode()
