"""A translator's tools: the side-by-side page, the spreadsheet and their routes."""
