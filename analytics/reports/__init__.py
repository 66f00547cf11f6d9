"""The internal report, the links that open it without an account, and the public report."""
