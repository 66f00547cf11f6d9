"""PostgreSQL keeps samples of each column in `pg_stats`, and they outlive the rows."""

from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps

COLUMNS = [
    ("surveys_receipt", "id"),
    ("surveys_ballot", "id"),
    ("surveys_ballot", "answers"),
    ("surveys_invitation", "digest"),
    ("surveys_invitation", "spent"),
    ("surveys_roster", "addresses"),
    ("surveys_undelivered", "address"),
    ("surveys_undelivered", "reason"),
    # An earlier tally, set against the final one, would show who came late.
    ("surveys_tally", "patterns"),
    ("surveys_tally", "releases"),
    ("analytics_result", "shares"),
]


def forbid_samples(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    if schema_editor.connection.vendor == "postgresql":
        for table, column in COLUMNS:
            schema_editor.execute(f"ALTER TABLE {table} ALTER COLUMN {column} SET STATISTICS 0")


class Migration(migrations.Migration):
    dependencies = [("analytics", "0001_initial")]
    operations = [migrations.RunPython(forbid_samples, migrations.RunPython.noop)]
