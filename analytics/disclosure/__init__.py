"""The only way out of a tally. Every figure that an owner or a reader sees starts here.

- `closing`: the one transaction that stores a survey's totals and deletes what they replace.
- `entry`: the live counts, and `Disclosure`, which gives out a final survey's totals and rows.
- `holdout`: the checks, which alone may use the half that is held out.
- `public_tables`: the tables of a public report, which are paid for in the `ledger`.

`counting`, `noise`, `blanking`, `halves`, `totals` and `rows` read no database.
"""
