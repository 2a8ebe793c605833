import tomllib

from support.cli import ROOT

LAYERS = ("pipeline", "reports", "gates", "queries")
SETUPTOOLS = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
FILES = [path for layer in LAYERS for path in (ROOT / layer).rglob("*.*") if "__pycache__" not in path.parts]


def test_every_package_is_listed_for_the_wheel():
    folders = {path.parent.relative_to(ROOT) for path in FILES if path.suffix == ".py"}
    assert {".".join(("skillsift", *folder.parts)) for folder in folders} == set(SETUPTOOLS["packages"])


def test_every_data_file_is_shipped():
    patterns = [pattern.removeprefix("**/") for pattern in SETUPTOOLS["package-data"]["*"]]
    data = [path for path in FILES if path.is_file() and path.suffix != ".py"]
    assert [path for path in data if not any(map(path.match, patterns))] == []
