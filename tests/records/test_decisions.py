"""Each of staff's decisions covers exactly the item that they were shown."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.records.test_properties import statements
from tests.support.choices import on_paper
from tests.support.story import APPROVED, PaperWiki, entry, plot, sheet
from wikibot.auditing.batch import audit
from wikibot.auditing.context import AuditContext
from wikibot.auditing.offers import on_character, on_draft
from wikibot.config.options import Options
from wikibot.sources.base import Selection
from wikibot.sources.opening import open_source

ACCEPT_9, REFUSE_9 = "Accept a grant of +9 BP for Maren", "Refuse a grant of +9 BP for Maren"
GRIP = "powers=Grip (+2): holding on to ropes"


class Table:
    """A game on paper, in which Alice's Maren and Bob's Osk are approved."""

    def __init__(self, folder):
        self.folder, self.wiki = folder, PaperWiki(datetime(2024, 6, 1, tzinfo=UTC), upgraded=True)
        self.alice, self.bob, self.staff = (self.wiki[name] for name in ("Alice", "Bob", "Staffer"))

    def start(self, title, fields="combat=2|craft=1", system="FFaD", player="Alice"):
        self.wiki[player].save(title, sheet(fields, system))
        self.staff.append(title, APPROVED)

    def wait(self, days=3):
        self.wiki.now += timedelta(days=days)

    def report(self):
        options = Options(
            paths=(self.wiki.export(self.folder / "paper.xml"),),
            staff=("Staffer",),
            as_of=self.wiki.now.date(),
        )
        source = open_source(options)
        return audit(source, AuditContext.of(source, options), Selection())

    def __getitem__(self, title):
        return next(found for found in self.report().sheets if found.title == title)

    def findings(self, title=None):
        return self[title].open_findings if title else self.report().findings

    def states(self, title=None):
        return sorted((finding.code, finding.severity) for finding in self.findings(title))

    def decisions(self, title=None):
        return {each.words: each for finding in self.findings(title) for each in finding.decisions}

    def choose(self, words, title=None, **blanks):
        [decision] = [each for said, each in self.decisions(title).items() if said.startswith(words)]
        on_paper(self.staff, decision, **blanks)
        return decision

    def withdraw(self, title):
        """Staff remove the last decision on a page, and nothing else."""
        self.staff.replace(title, self.last_line(title), "")

    def import_elsewhere(self, shift=1000):
        """Give every page and revision another number, as an import does."""
        for revision in (revision for history in self.wiki.pages.values() for revision in history):
            revision.id += shift

    def last_line(self, title):
        return self.wiki.text(title).splitlines()[-1]


@pytest.fixture
def game(tmp_path):
    table = Table(tmp_path)
    table.start("Maren")
    table.start("Osk", player="Bob")
    return table


def test_a_claim_is_accepted_alone_and_once_and_can_be_withdrawn(game):
    game.alice.append("Maren", entry("grant||9|Ran the fair") + entry("grant||9"))
    assert "The reason given is “Ran the fair”." in game.findings("Maren")[0].message
    accept, refuse = game.findings("Maren")[0].decisions
    assert (accept.words, refuse.words) == (ACCEPT_9, REFUSE_9)

    on_paper(game.alice, accept, "Maren")
    assert game["Maren"].earned == 10
    assert list(game.decisions("Maren")) == [
        ACCEPT_9,
        REFUSE_9,
        f"Refuse the decision “{ACCEPT_9}” for Maren",
    ]
    game.alice.replace("Maren", game.last_line("Maren"), "")
    for _ in range(2):
        on_paper(game.staff, accept, "Maren")
        assert (game["Maren"].earned, game.states("Maren")) == (19, [("pending-claim", "review")])
    assert game["Maren"].ledger[-1].vouched_by == "Staffer"

    on_paper(game.staff, refuse, "Maren")
    assert game["Maren"].earned == 10
    game.wait()
    game.withdraw("Maren")
    assert game["Maren"].earned == 19


def test_a_decision_on_a_claim_that_has_since_changed_pays_nothing(game):
    game.alice.append("Maren", entry("grant||2"))
    accept = game.decisions("Maren")["Accept a grant of +2 BP for Maren"]
    game.alice.replace("Maren", "||2", "||20")
    on_paper(game.staff, accept, "Maren")
    assert (game["Maren"].earned, "Accept a grant of +20 BP for Maren" in game.decisions("Maren")) == (
        10,
        True,
    )
    game.alice.replace("Maren", "||20", "||2")
    assert game["Maren"].earned == 10


def test_a_refused_claim_stops_waiting_and_the_player_may_clear_it_away(game):
    before = game.wiki.text("Maren")
    game.alice.append("Maren", entry("grant||9"))
    game.choose(REFUSE_9, "Maren", reason="No fair was held")
    [finding] = game.findings("Maren")
    assert (game["Maren"].verdict, finding.fix) == ("ok", "Remove the entry.")
    assert finding.message.startswith("Staffer refused this on 2024-06-01: “No fair was held”")
    game.alice.replace("Maren", "type=refused", "type=accepted")
    assert game["Maren"].earned == 10
    assert [words for words in game.decisions("Maren") if words.startswith("Accept")] == [ACCEPT_9]
    game.alice.save("Maren", before)
    assert (game["Maren"].earned, game.states("Maren")) == (10, [])


@pytest.mark.parametrize(
    ("changed", "about", "earned"),
    [
        (entry("grant||9"), "a grant of +9 BP in place of a grant of +1 BP", 19),
        ("", "the removal of a grant of +1 BP", 10),
    ],
)
def test_tampering_is_decided_with_both_figures_in_view(game, changed, about, earned):
    game.staff.append("Maren", entry("grant||1"))
    game.alice.replace("Maren", entry("grant||1"), changed)
    assert list(game.decisions("Maren")) == [f"Accept {about} for Maren", f"Refuse {about} for Maren"]
    game.choose("Refuse", "Maren")
    assert (game["Maren"].earned, game["Maren"].verdict) == (11, "ok")
    game.choose("Accept", "Maren")
    assert (game["Maren"].earned, game.states("Maren")) == (earned, [])
    game.staff.replace("Maren", game.last_line("Maren"), "Withdrawn.")
    assert game["Maren"].earned == earned
    game.choose("Accept the removal of the decision", "Maren")
    assert game["Maren"].earned == 11


@pytest.mark.parametrize("asks", [False, True])
def test_an_approval_covers_the_revision_that_staff_saw(game, asks):
    game.alice.save("Wren", sheet("combat=2") + APPROVED * asks)
    choice = game.decisions("Wren")["Accept an approval for Wren"] if asks else on_draft(game["Wren"])[0]
    slipped_in = game.alice.replace("Wren", "combat=2", f"combat=2|{GRIP}")
    for _ in range(2):
        on_paper(game.staff, choice, "Wren")
        assert game["Wren"].status == "active"
        assert [(f.code, f.revision) for f in game.findings("Wren")] == [("power-needs-review", slipped_in)]


@pytest.mark.parametrize("shift", [-1, 1000])
def test_an_approval_covers_the_same_text_after_an_import_renumbers_the_revisions(game, shift):
    game.alice.save("Wren", sheet("combat=2"))
    choice = on_draft(game["Wren"])[0]
    game.alice.replace("Wren", "combat=2", f"combat=2|{GRIP}")
    on_paper(game.staff, choice, "Wren")
    game.wiki.pages = {"Wren": game.wiki.pages["Wren"]}
    for revision in game.wiki.pages["Wren"]:
        revision.id += shift
    assert (game["Wren"].status, game.states("Wren")) == ("active", [("power-needs-review", "review")])


@pytest.mark.parametrize("hidden", [sheet("combat=2"), plot("[[Osk]]")])
def test_staff_hear_of_a_first_sheet_or_a_plot_inside_nowiki(game, hidden):
    game.alice.save("Talk", f"Write it like <nowiki>{hidden}</nowiki>.\n<nowiki>{{{{TP}}}}</nowiki> pays.")
    game.alice.save("Typed", f"<nowiki>{hidden}</nowiki>")
    [finding] = game.findings()
    assert (finding.page, finding.code, "VisualEditor" in finding.fix) == ("Typed", "not-counted", True)
    assert [found.title for found in game.report().sheets] == ["Maren", "Osk"]


def test_an_approval_that_lands_on_a_new_sheet_does_it_no_harm(game):
    game.alice.save("Wren", sheet())
    approve = on_draft(game["Wren"])[0]
    game.alice.move("Wren", "Tansy")
    game.alice.save("Wren", sheet())
    on_paper(game.staff, approve)
    assert (game["Wren"].status, game["Wren"].earned) == ("draft", 10)
    assert "by a link for another page" in game.findings("Wren")[0].message
    game.choose("Dismiss", "Wren")
    assert game.states("Wren") == []


def test_accepting_a_power_does_not_accept_a_lowered_rank(game):
    lowered = game.alice.replace("Maren", "combat=2", "combat=1")
    bought = game.alice.replace("Maren", "craft=1", f"craft=1|{GRIP}")
    game.alice.append("Maren", "A story.")
    assert [finding.revision for finding in game.findings("Maren")] == [lowered, bought]
    assert list(game.decisions("Maren")) == [
        f"{verb} {about} for Maren"
        for about in ("Combat +1 in place of +2", "the power Grip")
        for verb in ("Accept", "Refuse")
    ]
    game.choose("Accept the power", "Maren")
    assert game.states("Maren") == [("trait-lowered", "error")]
    game.choose("Accept Combat", "Maren")
    assert game.states("Maren") == []

    game.alice.replace("Maren", "combat=1", "combat=2")
    game.wait()
    game.alice.replace("Maren", "combat=2", "combat=1")
    game.alice.replace("Maren", "on to ropes", "on to ladders")
    assert game.states("Maren") == [("power-needs-review", "review"), ("trait-lowered", "error")]


@pytest.mark.parametrize(
    ("system", "before", "after", "about"),
    [
        ("FFaD", "combat=2", f"combat=2|{GRIP}", "the power Grip"),
        ("FFaD", "sorcery=Fire", "sorcery=Ice", "the sorcery path Ice"),
        ("FFaD", "race=Human|race type=mundane", "race=Dwarf|race type=mundane", "this change to"),
        ("LotFP", "class=Fighter|level=1", "class=Fighter|level=2", "Level 2 in place of 1"),
    ],
)
def test_a_refused_change_is_an_error_until_it_is_taken_back(game, system, before, after, about):
    for title in ("Wren", "Tansy"):
        game.start(title, before, system)
        game.alice.replace(title, before, after)
    game.wait()
    assert game["Wren"].verdict == "review"
    game.choose(f"Refuse {about}", "Wren")
    game.choose(f"Accept {about}", "Tansy")
    game.staff.append("Wren", entry("grant||1"))
    game.wait()
    assert (game["Wren"].verdict, game["Tansy"].verdict) == ("error", "ok")
    game.alice.replace("Wren", after, before)
    assert game["Wren"].verdict == "ok"


def test_an_exception_covers_one_error_and_no_worse_and_links_to_its_cause(game):
    first = game.alice.replace("Maren", "combat=2", "combat=3")
    for number in range(9):
        game.alice.append("Maren", f"Story {number}.")
    second = game.alice.replace("Maren", "craft=1", "craft=3")
    game.alice.append("Maren", "More.")
    combat, craft = game.findings("Maren")
    assert (combat.revision, craft.revision) == (first, second)
    on_paper(game.staff, combat.decisions[0], "Maren")
    assert [finding.subject for finding in game.findings("Maren")] == [craft.subject]
    game.alice.replace("Maren", "combat=3", "combat=4")
    assert len(game.findings("Maren")) == 2


def earned(game):
    return tuple(found.earned - 10 for found in game.report().sheets)


def test_names_that_players_add_to_a_plot_are_decided_one_by_one(game):
    game.staff.save("Bell", plot("Wren"))
    game.alice.save("Bell", plot("Wren, [[Maren]], [[Osk]]"))
    game.choose("Accept Maren in the plot “Bell”, which pays the usual award", "Maren")
    game.choose("Refuse Osk", "Osk")
    assert (earned(game), game.states("Osk")) == ((1, 0), [("plot-claim", "warning")])


def test_a_plot_that_was_saved_with_its_story_takes_one_click_that_shows_who_is_paid(game):
    game.staff.save("Bell", f"Once. {plot('[[Maren]], [[Osk]]', 'name=Bell|bp=3')}")
    assert game.decisions("Maren") == game.decisions("Osk")
    assert any("also changed other text" in line.why for line in game["Osk"].unpaid)
    game.choose("Accept the plot “Bell”, which pays 3 to Maren and Osk", "Osk")
    assert (earned(game), game.states("Maren")) == ((3, 3), [])


@pytest.mark.parametrize(
    ("text", "about", "paid"),
    [
        (plot("[[Maren]]"), "the removal of Osk from the plot “Bell”", (1, 0)),
        ("Gone.", "the removal of the plot “Bell” dated 2024-05-12, which pays the usual award to", (0, 0)),
        (
            plot("[[Maren]], [[Osk]]", "name=Bell|date=2024-09-01"),
            "the change to the plot “Bell”: its date is 2024-09-01",
            (0, 0),
        ),
    ],
)
def test_tampering_with_a_plot(game, text, about, paid):
    game.staff.save("Bell", plot("[[Maren]], [[Osk]]"))
    game.alice.save("Bell", text)
    game.choose(f"Refuse {about}", "Osk")
    assert (earned(game), game["Osk"].verdict) == ((1, 1), "ok")
    game.choose(f"Accept {about}", "Osk")
    assert (earned(game), game.states("Osk"), game.states()) == (paid, [], [])
    game.withdraw("Bell")
    assert earned(game) == (1, 1)


def test_a_claim_for_many_is_one_question(game):
    game.alice.save("Bell", plot("[[Maren]], [[Osk]], A, B, C, D"))
    assert "Maren, Osk, A, B, C and D." in game.findings()[0].message
    game.choose("Refuse")
    assert (earned(game), [bool(finding.refusal) for finding in game.findings()]) == ((0, 0), [True])
    game.choose("Accept")
    assert earned(game) == (1, 1)


@pytest.mark.parametrize("how", ["slip", "redirect", "move"])
def test_an_accepted_name_keeps_meaning_that_character(game, how):
    game.staff.save("Bell", plot("[[Marn]]"))
    title = {"slip": None, "redirect": "Maren", "move": "Marn"}[how]
    if how == "redirect":
        game.alice.save("Marn", "#REDIRECT [[Maren]]")
    elif how == "move":
        game.alice.move("Maren", "Marn")
    game.choose("Refuse", title)
    assert (earned(game), [bool(finding.refusal) for finding in game.findings(title)]) == ((0, 0), [True])
    game.choose("Accept that “Marn” in the plot “Bell” means", title)
    assert (earned(game), game.states(title)) == ((1, 0), [])
    if how == "move":
        game.alice.move("Marn", "Mab")
    game.bob.save("Marn", "#REDIRECT [[Osk]]")
    assert earned(game) == (1, 0)
    alone = statements(game.wiki, game.folder, game.wiki.now.date(), ("Osk",))[1]
    assert [found.earned for found in alone.values()] == [10]
    game.import_elsewhere()
    assert earned(game) == (1, 0)


def test_dates_far_ahead_are_accepted(game):
    game.staff.append("Maren", entry("grant|2030-01-01|1"))
    game.staff.save("Bell", plot("[[Maren]], [[Osk]]", "date=2030-01-01"))
    game.choose("Accept the date", "Osk")
    game.choose("Accept the date of", "Maren")
    assert game.states("Maren") == []


def test_a_change_to_a_set_of_traits_is_accepted_whole(game):
    game.start("Wren", "abilities=Might 2|skills=Climb, Swim|vocation=Scout|vocation skills=Climb", "D6")
    before = game.states("Wren")
    game.alice.replace("Wren", "vocation skills=Climb", "vocation skills=Swim")
    [finding] = [f for f in game.findings("Wren") if f.code == "vocation-changed"]
    on_paper(game.staff, finding.decisions[0], "Wren")
    assert game.states("Wren") == before


def test_a_first_name_can_be_accepted_for_each_character_that_has_it(game):
    for title in ("Wren Ashby", "Wren Thistledown"):
        game.start(title)
    game.staff.save("Bell", plot("[[Wren]]"))
    assert sum(words.startswith("Accept") for words in game.decisions()) == 2
    game.choose("Accept that “Wren” in the plot “Bell” means Wren Thistledown")
    assert (earned(game), game.states()) == ((0, 0, 0, 1), [])


def test_moving_an_approval_or_its_date_approves_no_later_build(game):
    game.wait()
    game.alice.replace("Maren", "combat=2|craft=1", "combat=1|craft=2")
    game.staff.replace("Maren", APPROVED, "")
    game.staff.save("Maren", f"{APPROVED}\n{game.wiki.text('Maren')}")
    assert game.states("Maren") == [("trait-lowered", "error")]
    game.staff.replace("Maren", APPROVED, entry("approved|2024-05-31"))
    assert (game.states("Maren"), str(game["Maren"].next_award)) == (
        [("trait-lowered", "error")],
        "2024-06-07",
    )


def test_a_draft_that_is_sent_back_returns_when_its_player_edits_it(game):
    game.alice.save("Wren", sheet())
    on_paper(game.staff, on_draft(game["Wren"])[1], reason="Give her a story")
    assert (
        game.findings("Wren")[0].message == "Staffer sent this draft back on 2024-06-01: “Give her a story”"
    )
    game.bob.append("Wren", "Not my page.")
    game.alice.move("Wren", "Tansy")
    assert (game["Tansy"].verdict, game["Tansy"].is_sent_back) == ("error", True)
    game.alice.replace("Tansy", "Not my page.", "She was born.")
    assert (game["Tansy"].status, game.states("Tansy")) == ("draft", [])


def test_a_dock_that_lands_on_a_redirect_is_asked_about_and_counts_once(game):
    dock = next(each for each in on_character(game["Maren"]) if each.kind == "dock")
    game.alice.move("Maren", "Mab")
    on_paper(game.staff, dock, bp=2, note="Late")
    assert (game["Mab"].earned, game.states("Mab")) == (10, [("misplaced-entry", "review")])
    accept = game.choose("Accept a dock of −2 BP for Mab", "Mab")
    assert (game["Mab"].earned, game.states("Mab"), game["Mab"].ledger[-1].reason) == (8, [], "Dock: Late")
    on_paper(game.staff, accept)
    assert game["Mab"].earned == 8


OPENING = entry("opening|2024-05-31|20")


@pytest.mark.parametrize(
    ("records", "why", "asked"),
    [
        ([OPENING, plot("Maren", "date=2024-05-12|bp=3")], "the opening balance covers", "before-opening"),
        ([OPENING, entry("grant|2024-05-12|3")], "the opening balance covers", "before-opening"),
        ([plot("Maren", "date=2024-05-12|bp=3"), OPENING], "the opening balance covers", None),
        ([plot("Maren", "date=2025-08-12|bp=3")], "It pays on 2025-08-12", "future-plot"),
        ([entry("grant|2025-08-12|3")], "It pays on 2025-08-12", "future-entry"),
        ([entry("grant|2024-08-12|3")], "It pays on 2024-08-12", None),
        (
            [plot("Maren", "name=Bell|bp=3"), plot("Osk, Maren", "name=Bell|bp=3")],
            "the same plot",
            "repeated-plot",
        ),
    ],
)
def test_a_record_that_pays_nothing_says_why_and_staff_can_pay_it(game, records, why, asked):
    for record in records:
        game.staff.append("Maren", record)
    before = game["Maren"]
    [line] = [line for line in before.unpaid if line.decisions]
    assert (why in line.why, game.states("Maren")) == (True, [(asked, "review")] * bool(asked))
    assert line.decisions[0].words.startswith("Pay 3 BP to Maren now, for")
    for _ in range(2):
        on_paper(game.staff, line.decisions[0])
        assert (game["Maren"].earned, game.states("Maren")) == (before.earned + 3, [])


@pytest.mark.parametrize("zone", ["HST", "-10"])
def test_a_grant_dated_by_signature_is_of_the_day_on_which_it_was_saved(game, zone):
    game.staff.append("Maren", OPENING)
    game.staff.append("Maren", entry(f"type=grant|bp=3|date=14:00, 31 May 2024 ({zone})"))
    assert (game["Maren"].earned, game.states("Maren")) == (23, [])


def test_a_large_cast_is_paid_and_one_that_cannot_be_read_is_told(game):
    game.staff.save("Bell", plot(", ".join(f"[[Hero {n}]]" for n in range(200)) + ", [[Maren]]"))
    game.staff.save("Fair", plot("{{Heroes}}, [[Osk]]", "name=Fair"))
    assert (game["Maren"].earned, game["Osk"].earned) == (11, None)
    assert "holds a template" in game["Osk"].unpaid[0].why + game["Osk"].unpaid[-1].why


@pytest.mark.parametrize(
    "slip", [entry("type=grant|bp=two"), entry("type=grant|bp=2|note=a|b"), entry("grant||2")[:-1]]
)
def test_staffs_own_slip_is_theirs_to_mend(game, slip):
    game.staff.append("Maren", slip)
    game.alice.save("Maren", f"A story.\n{game.wiki.text('Maren')}")
    [finding] = game.findings("Maren")
    assert (finding.severity, "staff" in finding.fix.lower(), "date" in finding.fix) == (
        "review",
        True,
        False,
    )


def test_every_decision_outlasts_an_import_and_a_move(game):
    game.staff.save("Bell", plot("[[Maren]]"))
    game.alice.append("Maren", entry("grant||9") + entry("grant||7"))
    game.alice.replace("Maren", "combat=2|craft=1", f"combat=1|craft=3|{GRIP}")
    game.bob.save("Bell", plot("[[Maren]], [[Osk]]"))
    for words in (
        ACCEPT_9,
        "Refuse a grant",
        "Accept Combat",
        "Accept the power",
        "Accept this as an exception",
    ):
        game.choose(words, "Maren")
    game.choose("Accept Osk", "Osk")
    game.alice.move("Maren", "Mab")
    for shift in (0, 1, 1000):
        game.import_elsewhere(shift)
        assert (earned(game), game.states("Mab"), game.states("Osk")) == (
            (10, 1),
            [("pending-claim", "warning")],
            [],
        )
