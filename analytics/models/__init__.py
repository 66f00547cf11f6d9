from analytics.models.result import Result

__all__ = ["Result"]
