"""What the tests and the benchmark share."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
DEMO = ROOT / "fixtures" / "demo-wiki.xml"
