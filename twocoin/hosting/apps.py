from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate


class HostingConfig(AppConfig):
    name = "twocoin.hosting"

    def ready(self) -> None:
        from twocoin.hosting import checks  # noqa: F401
        from twocoin.hosting.planner_samples import forbid_samples

        # Django sends this once for each app, after the migrations of all of them.
        post_migrate.connect(forbid_samples, sender=apps.get_app_config("surveys"))
