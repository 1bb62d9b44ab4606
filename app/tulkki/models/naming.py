"""What a model's name on the command line stands for."""

from pathlib import Path

from tulkki.errors import UsageError
from tulkki.models import catalogue, installed
from tulkki.models.installed import InstalledModel


def model_named(name: str) -> InstalledModel | str:
    """The model, or the id to download."""
    if not Path(name).is_dir():
        return installed.find(catalogue.full_id(name)) or catalogue.full_id(name)
    model = installed.describe(installed.UNLISTED, Path(name), None, None)
    if not model.sources or not model.targets:
        raise UsageError(f"{name} does not state its languages; add it with 'tulkki models add'")
    return model
