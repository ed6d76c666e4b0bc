import shutil
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import pytest
from support import free_port


@contextmanager
def running(command, url, **options):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options) as process:
        try:
            for _ in range(600):
                try:
                    urllib.request.urlopen(f"{url}?query=ASK%7B%7D", timeout=5).close()
                    break
                except OSError:
                    time.sleep(0.1)
            yield
        finally:
            process.kill()


@pytest.fixture(params=[(), ("--union-default-graph",)], ids=["own default graph", "union"])
def oxigraph(request):
    """The address of an empty Oxigraph server."""
    if not (program := shutil.which("oxigraph", path=Path(sys.executable).parent) or shutil.which("oxigraph")):
        pytest.skip("the oxigraph server is not installed")
    url = f"http://127.0.0.1:{(port := free_port())}"
    with running([program, "serve", "--bind", f"127.0.0.1:{port}", *request.param], f"{url}/query"):
        yield url


@pytest.fixture
def virtuoso(tmp_path):
    """The SPARQL endpoint of an empty Virtuoso that takes updates and caps answers at 10,000 rows."""
    if not (program := shutil.which("virtuoso-t")):
        pytest.skip("Virtuoso is not installed; conda-forge has it as virtuoso-opensource")
    (folder := tmp_path / "virtuoso").mkdir()
    sql, http = (f"127.0.0.1:{free_port()}" for _ in range(2))
    (folder / "virtuoso.ini").write_text(
        f"[Database]\nDatabaseFile=v.db\n[Parameters]\nServerPort={sql}\nDisableUnixSocket=1\n"
        f"[HTTPServer]\nServerPort={http}\n[SPARQL]\nResultSetMaxRows=10000\n[Zero Config]\nServerName=\n"
    )
    with running([program, "+foreground"], f"http://{http}/sparql", cwd=folder):
        grants = "GRANT SPARQL_UPDATE TO \"SPARQL\"; DB.DBA.RDF_DEFAULT_USER_PERMS_SET('nobody', 7);"
        subprocess.run(
            [Path(program).with_name("isql"), sql, "dba", "dba", f"exec={grants}"], check=True, capture_output=True
        )
        yield f"http://{http}/sparql"
