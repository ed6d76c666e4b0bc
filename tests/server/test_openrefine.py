"""Reconciling, previewing and extending a column in the real OpenRefine, through its own screens."""

import os
import shutil
from contextlib import suppress

import pytest
import requests
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError
from playwright.sync_api import expect
from support import free_port, running

PROGRAM = shutil.which("openrefine")
PATIENCE = 60_000  # milliseconds, since Java is slow to warm up

pytestmark = pytest.mark.skipif(not PROGRAM, reason="OpenRefine is not installed; Debian's package is openrefine")


@pytest.fixture
def openrefine(tmp_path):
    """Its address. Java is given a list of hosts in place of DNS, so it can reach only loopback."""
    (tmp_path / "hosts").write_text("127.0.0.1 localhost\n")
    (tmp_path / "refine.ini").touch()
    options = f"-Drefine.headless=true -Djdk.net.hosts.file={tmp_path}/hosts -XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(tmp_path),
        "REFINE_INI_PATH": str(tmp_path / "refine.ini"),
        "JAVA_TOOL_OPTIONS": options,
    }
    port = free_port()
    command = [PROGRAM, "-i", "127.0.0.1", "-p", str(port), "-d", tmp_path / "data"]
    url = f"http://127.0.0.1:{port}"
    with running(command, f"{url}/command/core/get-version", env=environment):
        yield url


def new_project(url, csv):
    token = requests.get(f"{url}/command/core/get-csrf-token").json()["token"]
    created = requests.post(
        f"{url}/command/core/create-project-from-upload?csrf_token={token}",
        {"format": "text/line-based/*sv", "options": '{"encoding": "UTF-8", "separator": ","}'},
        files={"project-file": ("cities.csv", csv.encode())},
    )
    return created.url


def choose(tab, *entries):
    tab.locator(".column-header", has_text="city").locator(".column-header-menu").click()
    for entry in entries:
        tab.locator(".menu-item", has_text=entry).last.click()


def previewed_sense(tab, candidate):
    """OpenRefine redraws its table after reconciling, and a hover that meets that opens nothing."""
    for _ in range(10):
        tab.mouse.move(0, 0)
        expect(tab.locator("iframe")).to_have_count(0)
        candidate.hover()
        with suppress(PlaywrightTimeoutError):
            return tab.frame_locator("iframe").locator("h1 small").inner_text(timeout=5000)
    pytest.fail("OpenRefine shows no preview")


def test_openrefine_reconciles_previews_and_extends_a_column(openrefine, example, serve, browser):
    with serve(example.workspace.folder.path, origins=[openrefine]) as url, browser.new_page(locale="en") as tab:
        tab.set_default_timeout(PATIENCE)
        tab.route(lambda address: not address.startswith("http://127.0.0.1:"), lambda route: route.abort())
        tab.goto(new_project(openrefine, "city\nhttp://example.org/cndbpedia/resource/深圳\n南山区\n青石桥\n"))

        choose(tab, "Reconcile", "Start reconciling")
        tab.get_by_role("button", name="Add standard service").click()
        tab.locator(".dialog-frame").last.locator("input").fill(f"{url}/reconcile")
        tab.get_by_role("button", name="Add service").click()
        expect(tab.locator(".recon-dialog-service-selector.selected")).to_contain_text("kgaug", timeout=PATIENCE)
        tab.locator(".recon-dialog-service-opener").click()  # which closes the list of services
        tab.locator("input[name=type-choice][value='-']").check()  # against no particular type
        tab.get_by_role("button", name="Start reconciling").click()
        rows = tab.locator(".data-table tbody tr")
        expect(rows.nth(0)).to_contain_text("Choose new match", timeout=PATIENCE)
        expect(rows.nth(1).locator("a.data-table-recon-topic")).to_have_text(["南山区", "南山区"])

        senses = set()
        for candidate in rows.nth(1).locator("a.data-table-recon-topic").all():
            senses.add(previewed_sense(tab, candidate))
        assert len(senses) == 2
        assert "广东省深圳市下辖区" in senses

        choose(tab, "Edit column", "Add columns from reconciled values")
        tab.locator(".suggested-property").get_by_role("link", name="友好城市", exact=True).click()
        expect(tab.locator(".preview-container")).to_contain_text("休斯敦", timeout=PATIENCE)
        tab.get_by_role("button", name="OK").click()
        expect(tab.locator(".data-table-container")).to_contain_text("纽伦堡", timeout=PATIENCE)

        with tab.expect_popup() as opened:
            rows.nth(0).get_by_role("link", name="深圳", exact=True).click()
        expect(opened.value.get_by_role("heading", level=1)).to_contain_text("深圳")
