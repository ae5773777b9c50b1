"""What each purchase cost, and what may change after approval."""
