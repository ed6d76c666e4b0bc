import json
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("file", sorted((ROOT / "kgaug/models").glob("*.json")), ids=lambda file: file.stem)
def test_a_model_records_its_labels_and_the_script_that_rebuilds_it(file):
    model = json.loads(file.read_bytes())
    assert model["trained_on"]
    assert (ROOT / model["script"].replace(".", "/")).with_suffix(".py").is_file()
