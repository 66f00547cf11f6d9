from django.apps import AppConfig


class AnalyticsConfig(AppConfig):
    name = "analytics"

    def ready(self) -> None:
        """Plans are checked in `surveys`, which may not import the kinds of analysis itself."""
        from analytics.analyses.kinds.registry import KINDS
        from surveys.definition.analyses import spec

        spec.KINDS.update(KINDS)
