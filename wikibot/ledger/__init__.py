"""What page histories prove: who vouched for what, what a character earned, and how it changed. No I/O."""
