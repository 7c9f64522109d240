from tests.gold.conftest import provider

__all__ = ["provider"]
