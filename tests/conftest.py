from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--update-goldens", action="store_true", help="Keep what tests/golden makes as expected."
    )
    parser.addoption(
        "--exact-goldens", action="store_true", help="Give network output no tolerance either."
    )


@pytest.fixture(scope="session", autouse=True)
def settings_folder(tmp_path_factory):
    """Keeps the receipts of named outputs out of the real home, in child processes too."""
    folder = tmp_path_factory.mktemp("settings")
    with pytest.MonkeyPatch.context() as patch:
        for variable in ("XDG_CONFIG_HOME", "LOCALAPPDATA"):
            patch.setenv(variable, str(folder))
        yield folder


@pytest.fixture(scope="session")
def repository():
    return Path(__file__).parents[1]


@pytest.fixture(scope="session")
def shared(repository):
    """Reference art and format samples, which lie beside the checkout and are not part of it."""
    folder = repository.parent / "shared"
    if not folder.is_dir():
        pytest.skip("the reference material is not beside the checkout")
    return folder
