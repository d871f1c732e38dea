"""Shares a campaign's work among workers, and keeps what is done."""
