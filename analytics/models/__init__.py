from analytics.models.holdout import Holdout
from analytics.models.result import Result

__all__ = ["Holdout", "Result"]
