import os
import re
import subprocess
from contextlib import contextmanager

import pytest
from support import EXAMPLES, KGAUG, Project


@contextmanager
def started(folder, *options, **environment):
    command = [*KGAUG, "serve", "--port", "0", "-w", folder, *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=os.environ | environment) as process:
        try:
            yield re.search(r"http://[\d.:]+", process.stderr.readline())[0]
        finally:
            process.terminate()


@pytest.fixture
def serve():
    return started


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The address of a server on the example."""
    workspace = Project(tmp_path_factory.mktemp("served")).workspace
    workspace.augment(EXAMPLES / "pages", EXAMPLES / "cndbpedia.nt")
    with started(workspace.folder.path, "--timeout", "3", "--allow-origin", "http://127.0.0.1:3333") as url:
        yield url
