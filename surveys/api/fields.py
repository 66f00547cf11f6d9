"""Serializer parts that refuse what DRF would quietly drop or guess."""

from datetime import datetime
from typing import Any

from django.utils import timezone
from rest_framework import serializers


class StrictSerializer(serializers.Serializer[Any]):
    """A misspelt `min_group` must not pass as the default."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and (unknown := sorted(data.keys() - self.fields.keys())):
            names = [ascii(name[:40])[1:-1] for name in unknown[:10]]
            raise serializers.ValidationError({name: ["Unknown field."] for name in names})
        return super().to_internal_value(data)


class OffsetDateTimeField(serializers.DateTimeField):
    def enforce_timezone(self, value: datetime) -> datetime:
        if timezone.is_naive(value):
            raise serializers.ValidationError("Give the offset, as in 2030-05-01T17:00:00+02:00.")
        # A year at the calendar's edge could not be shown in every time zone.
        if not 1970 <= value.year <= 9000:
            raise serializers.ValidationError("The year must be from 1970 to 9000.")
        return super().enforce_timezone(value)
