"""Each kind of a survey's data declares, on its model, when and how it is erased.

The worker runs these erasers and then scrubs their tables, so neither step has a list that could
miss a model. Data that declares nothing stays until its survey is deleted.
"""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple, TypeVar

from django.db import connection
from django.db.models import Model, QuerySet

ROWS_PER_DELETE = 10_000
Eraser = Callable[[QuerySet[Model]], object]
DataModel = TypeVar("DataModel", bound=type[Model])


class Moment(IntEnum):
    CLOSING = 1
    EXPIRY = 2  # The end of the retention period.


class Erasure(NamedTuple):
    moment: Moment
    eraser: Eraser
    survey_lookup: str


ERASURES: dict[type[Model], Erasure] = {}


def erased_at(
    moment: Moment, by: Eraser = QuerySet.delete, survey_lookup: str = "survey"
) -> Callable[[DataModel], DataModel]:
    """Decorate a model. At that moment, `by` is called with one survey's rows of it."""

    def register(model: DataModel) -> DataModel:
        ERASURES[model] = Erasure(moment, by, survey_lookup)
        return model

    return register


def overwritten_at(moment: Moment) -> Callable[[DataModel], DataModel]:
    """Decorate a model whose rows the worker replaces. Only their old versions must be scrubbed."""
    return erased_at(moment, by=lambda rows: None)


def delete_in_batches(rows: QuerySet[Model]) -> None:
    """Delete in steps on SQLite, whose one writer would otherwise keep respondents waiting."""
    if connection.vendor != "sqlite":
        rows.delete()
    key = rows.model._meta.pk_fields[-1].name
    while rows.exists():
        rows.filter(**{f"{key}__in": rows.values(key)[:ROWS_PER_DELETE]}).delete()


def erase_models(survey_id: int, *models: type[Model]) -> None:
    for model in models:
        _, eraser, survey_lookup = ERASURES[model]
        eraser(model._base_manager.filter(**{survey_lookup: survey_id}))


def erase_data(survey_id: int, moment: Moment) -> None:
    erase_models(survey_id, *(model for model in ERASURES if ERASURES[model].moment == moment))


def list_erased_tables(up_to: Moment) -> list[str]:
    return [model._meta.db_table for model in ERASURES if ERASURES[model].moment <= up_to]
