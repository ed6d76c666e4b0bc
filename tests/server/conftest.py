"""A real server on loopback, and a real browser that can reach nothing else."""

import shutil
import socket
import threading
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright
from support import EXAMPLES, Project

import kgaug
from kgaug.server.app import server_for
from kgaug.server.guard import Access
from kgaug.server.state import ServerState

LOOPBACK_ONLY = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
# Text that has been squeezed to a character or two a line, and anything that makes the whole page scroll sideways.
MISFITS = """() => {
  const squeezed = [...document.querySelectorAll("td, th")].filter((cell) => {
    const range = document.createRange();
    range.selectNodeContents(cell);
    const box = range.getBoundingClientRect();
    return cell.innerText.trim().length > 2 && box.width < 34 && box.height > 34;
  });
  const isTooWide = document.documentElement.scrollWidth > innerWidth;
  return [...squeezed.map((cell) => cell.innerText), ...(isTooWide ? ["the page scrolls sideways"] : [])];
}"""


@contextmanager
def started(folder, *, seconds=30, origins=(), token="", port=0):
    """Serve a workspace from a thread, and give its address. To restart it, leave the block and enter another."""
    server = server_for(
        ServerState(kgaug.Workspace(folder, workers=1), seconds, "keeper"), Access(token, tuple(origins))
    )
    with socket.create_server(("127.0.0.1", port)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="session")
def serve():
    return started


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The address of a server on the example."""
    workspace = Project(tmp_path_factory.mktemp("served")).workspace
    workspace.augment(EXAMPLES / "pages", EXAMPLES / "cndbpedia.nt")
    with started(workspace.folder.path, seconds=3, origins=["http://127.0.0.1:3333"]) as url:
        yield url


@pytest.fixture(scope="module")
def browser():
    """One for each module, since Playwright keeps an event loop running, which other tests cannot share."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=LOOPBACK_ONLY)


@pytest.fixture
def tab(browser):
    """A tab in English, 1,280 pixels wide. A script error, a broken policy or a call to another host fails the test."""
    faults = []

    def check_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:", "file:")):
            faults.append(request.url)

    def check_console(line):
        if "Content Security Policy" in line.text:
            faults.append(line.text)

    with browser.new_context(locale="en", viewport={"width": 1280, "height": 800}) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", check_request)
        page.on("console", check_console)
        yield page
    assert faults == []


@pytest.fixture
def misfits(tab):
    """Give a function that lists what does not fit on the tab's screen, at 390 pixels and at 1,280."""

    def listed():
        found = []
        for width in (390, 1280):
            tab.set_viewport_size({"width": width, "height": 800})
            found += [f"at {width}: {each}" for each in tab.evaluate(MISFITS)]
        return found

    return listed
