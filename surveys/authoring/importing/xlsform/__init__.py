"""Turns an XLSForm into questions, and lists by row whatever it leaves out or changes.

`file.py` reads the cells within limits, and `parsing.py` has pyxform make rows of them.
`outline.py` finds the rows that Twocoin could ask, and holds what the owner decides about each.
`conversion.py` then makes a `Source` of them, as every other import does.
"""
