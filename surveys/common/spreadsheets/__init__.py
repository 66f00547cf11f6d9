"""Reads CSV and XLSX files as people save them, and writes them. Nothing here imports Django.

Start at `reading.read_table`.
"""
