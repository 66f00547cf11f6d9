"""Links that open the internal report, or one group's page of it, without an account."""
