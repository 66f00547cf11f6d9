"""Erase the fields of failed forms that django-axes has stored, which can hold a password."""

from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps


def forget_forms(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    apps.get_model("axes", "AccessAttempt").objects.update(get_data="", post_data="")


class Migration(migrations.Migration):
    dependencies = [("surveys", "0019_revision"), ("axes", "0001_initial")]
    operations = [migrations.RunPython(forget_forms, migrations.RunPython.noop)]
