"""A real server on loopback, and a real browser that can reach nothing else."""

import shutil
import socket
import threading
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

import kgaug
from kgaug.server.app import server_for
from kgaug.server.guard import Access
from kgaug.server.state import ServerState

# The first is Chromium without its windows, and opens a tab for a fifth of the CPU.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser")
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


@pytest.fixture(scope="package")
def server(example):
    """The address of a server on the example."""
    with started(example.workspace.folder.path, origins=["http://127.0.0.1:3333"]) as url:
        yield url


@pytest.fixture(scope="package")
def browser():
    """Not for the session, since Playwright keeps an event loop running, which other tests cannot share."""
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not program:
        pytest.skip("Chromium is not installed; Debian's package is chromium-headless-shell")
    expect.set_options(timeout=30_000)  # as long as Playwright waits for anything else; a busy machine outlasts its 5 s
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", *LOOPBACK_ONLY])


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
        texts = []
        for width in (390, 1280):
            tab.set_viewport_size({"width": width, "height": 800})
            texts += [f"at {width}: {text}" for text in tab.evaluate(MISFITS)]
        return texts

    return listed
