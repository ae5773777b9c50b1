"""Bounds on input, far above real use, so that no page can stall a run.

A page or a value that is past one gets a finding that names it. The other pages are audited as usual.
"""

PAGE_CHARACTERS = 500_000
NESTING = 40
UNCLOSED_MARKUP = 100
TEMPLATE_CALLS = 5_000
PAGE_MARKUP = 50_000
"""Braces, links and comments that the preprocessor has to pair up."""
SHEET_FIELDS = 500
PAGE_FIELDS = 20_000
"""In all of a page's sheets, entries and plots together."""
FIELD_CHARACTERS = 20_000
FIELD_MARKUP = 300
LIST_ITEMS = 200
CAST_NAMES = 2_000
ITEM_CHARACTERS = 1_000
NUMBER_DIGITS = 6
NUMBERED_FIELDS_SHOWN = 20
"""The installed templates show skill1 to skill20."""
EXPORT_BYTES = 2 * 1024**3
