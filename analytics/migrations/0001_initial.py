import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("surveys", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Holdout",
            fields=[
                (
                    "survey",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="halves",
                        serialize=False,
                        to="surveys.survey",
                    ),
                ),
                ("ended", models.BooleanField(default=False)),
                ("exploration", models.BinaryField()),
                ("held", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Result",
            fields=[
                (
                    "survey",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="result",
                        serialize=False,
                        to="surveys.survey",
                    ),
                ),
                ("counted", models.PositiveBigIntegerField(default=0)),
                ("shares", models.JSONField(default=dict)),
                ("closing", models.BooleanField(default=False)),
            ],
        ),
    ]
