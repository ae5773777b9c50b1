"""The parts of the chaos test: the bot's process, the faults, the people, and the oracle."""
