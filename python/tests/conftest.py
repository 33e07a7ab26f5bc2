from pathlib import Path

import pytest


@pytest.fixture
def root():
    return Path(__file__).parents[2]
