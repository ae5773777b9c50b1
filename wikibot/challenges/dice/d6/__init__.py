"""D6's tests of an ability or a skill."""
