"""The options of `odds ffad` and `challenge ffad`."""

from wikibot.dice.base import Option, Usage

ONE_CHECK = (
    Option("attribute", "N|NAME", "The attribute's rank; or, with a sheet, its name."),
    Option("skill", "N|NAME", "The skill's rank; or, with a sheet, its name."),
    Option("specialty", "[NAME]", "A specialty fits. Name it if the sheet has several.", "optional value"),
    Option("power", "NAME", "A power on the sheet fits."),
    Option("bonus", "N", "A fitting power's bonus, as a number."),
    Option("difficulty", "N|NAME", "Trivial, Average, Hard, Very Hard, Impossible, or a number."),
    Option("against", "VALUE", "The opponent's value; or what they use, like 'Strength + Combat'."),
)
_STANDING = (
    Option("fortune", "N", "Fortune. Default: the sheet's, or 0."),
    Option("against-fortune", "N", "The opponent's Fortune."),
    Option("fatigue", "POINTS", "Fatigue from earlier, like 'Prowess -1, Health -1'.", "repeated"),
    Option("against-fatigue", "POINTS", "The opponent's fatigue from earlier.", "repeated"),
)
_CONFLICT = (
    Option("cost", "POINTS", "What a strong spell costs, like '2 Resolve' or '1 Fortune'."),
    Option("check", "'KIND: ACTION vs ACTION'", "One contest of a conflict. Repeat it in order.", "repeated"),
    Option("tenacity", "NAME", "What pays for a lost roll. Default: the higher attribute.", "repeated"),
    Option("against-tenacity", "NAME", "What pays for the opponent's lost roll.", "repeated"),
)

ODDS = Usage(
    "The chance of each degree. With a sheet: also each difficulty, and what one more BP would change.",
    (*ONE_CHECK, *_STANDING),
    (
        "--attribute 2 --skill 2 --fortune -2 --difficulty 10",
        "--attribute 2 --skill 1 --specialty --against 14 --format json",
        "--sheet 'Maren Thistledown' --attribute Prowess --skill Combat",
    ),
)
CHALLENGE = Usage(
    """Resolve an action, or a whole conflict with its fatigue.

    For a conflict, give a --check each time the kind of contest changes. An ACTION is an attribute, a skill,
    a specialty and a power, joined by plus signs, and may end with a cost. Without a sheet, write the ranks:
    'Prowess 2 + Combat 1'. A kind alone goes back to its first result.""",
    (*ONE_CHECK, *_STANDING, *_CONFLICT),
    (
        "--attribute 2 --skill 2 --difficulty hard",
        "--sheet maren.wiki --attribute Prowess --skill Combat --against 12",
        """--sheet 'Maren Thistledown' --against-sheet Osk \\
    --check 'swords: Prowess + Combat (Spears) vs Strength + Combat' \\
    --check 'spell: Resolve + Mysticism, cost 2 Resolve vs Resolve' \\
    --check swords --tenacity Health""",
    ),
)
