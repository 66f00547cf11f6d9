"""The public report: publishing it, and the page that anyone with its link can read."""
