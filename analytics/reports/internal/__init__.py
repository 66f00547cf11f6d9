"""The report for a board, and the page for each group. Neither holds a count of answers."""
