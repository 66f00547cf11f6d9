"""Ask a worker for the totals and groups that some final surveys lack, before any page needs them."""

from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps


def ask_for_groups(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    jobs = apps.get_model("analytics", "GroupEstimates").objects
    lasting = apps.get_model("analytics", "Holdout").objects.filter(ended_at=None)
    final = apps.get_model("surveys", "Survey").objects.filter(final=True)
    for survey in final.values_list("pk", flat=True):
        sample = "exploration" if lasting.filter(survey=survey).exists() else "everyone"
        jobs.get_or_create(survey_id=survey, key=sample)


class Migration(migrations.Migration):
    dependencies = [("analytics", "0015_comparisons")]
    operations = [migrations.RunPython(ask_for_groups, migrations.RunPython.noop)]
