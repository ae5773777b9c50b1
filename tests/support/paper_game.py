"""A game on paper, with settings and a calendar."""

from datetime import UTC, datetime

from tests.support.bot import by_title
from tests.support.choices import on_paper
from tests.support.story import APPROVED, PaperWiki, sheet
from wikibot.auditing.batch import audit_as_asked
from wikibot.config.options import Options


class PaperGame(PaperWiki):
    """It starts on 2024-01-01. Staffer is staff."""

    def __init__(self, folder, config=""):
        super().__init__(datetime(2024, 1, 1, tzinfo=UTC), upgraded=True)
        self.folder, self.config = folder, config

    def on(self, day):
        self.now = datetime.fromisoformat(f"{day}T12:00Z")
        return self

    def start(self, title, creator, fields="", system="FFaD"):
        """Create a character, and have it approved."""
        self[creator].save(title, sheet(fields, system))
        self["Staffer"].append(title, APPROVED)

    def sheets(self, **options):
        (config := self.folder / "game.toml").write_text(self.config, "utf-8")
        return by_title(self.audit(self.folder, config=config, **{"as_of": self.now.date(), **options}))

    def choose(self, title, label, by="Staffer"):
        """Save the entry behind the one link whose words start like this among a sheet's findings."""
        self.sheets()
        paths, config = (self.folder / "paper.xml",), self.folder / "game.toml"
        report = audit_as_asked(Options(paths, config=config, staff=("Staffer",), as_of=self.now.date()))
        findings = next(each.findings for each in report.sheets if each.title == title)
        [decision] = [
            each for finding in findings for each in finding.decisions if each.words.startswith(label)
        ]
        on_paper(self[by], decision)
