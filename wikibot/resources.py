"""Where the shipped rulesets and templates are."""

from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries them inside the package; a checkout keeps them beside it.
_ROOT = PACKAGE / "data" if (PACKAGE / "data").is_dir() else PACKAGE.parent
RULES = _ROOT / "rules"
TEMPLATES = _ROOT / "templates"
