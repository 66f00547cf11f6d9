from django.apps import AppConfig


class TwocoinConfig(AppConfig):
    name = "twocoin"

    def ready(self) -> None:
        from twocoin import checks  # noqa: F401
