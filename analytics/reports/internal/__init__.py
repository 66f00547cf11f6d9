"""The report for a board, and the page for each group. Neither holds a count of answers.

`source` reads the results, `topics` lists what is followed, and `figures` words one topic's figure
for one group. `charts`, `heat_maps`, `findings` and `cover` are the parts of a page, which `whole`
and `group_page` put together.
"""
