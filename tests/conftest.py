import gc
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from support import EXAMPLES, Project

import kgaug

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


MEMORY = Path("/dev/shm")
ROOM = 2 * 2**30  # bytes; a container often has only 64 MB there


def pytest_configure():
    """Keep temporary folders in memory, unless TMPDIR says where. On a disk, each run waits to sync its files."""
    if "TMPDIR" not in os.environ and os.access(MEMORY, os.W_OK) and shutil.disk_usage(MEMORY).free > ROOM:
        os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", str(MEMORY))


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Keep the garbage collector from going through the imported libraries again and again. They stay for good."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Project(tmp_path)


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    """The example, run once. Tests only read it."""
    folder = tmp_path_factory.mktemp("example") / "workspace"
    return kgaug.augment(EXAMPLES / "pages", EXAMPLES / "cndbpedia.nt", workspace=folder)
