from tests.support.hurried import clock, hurried, proxy  # noqa: F401
