"""Reports for people: each is one HTML file that needs no network, and prints to PDF."""

from typing import Annotated, TypeAlias

from litestar import get
from litestar.params import FromPath, QueryParameter
from litestar.response import Stream

from groundscore_application.access import Permission
from groundscore_service.auth import needs
from groundscore_service.console import reports
from groundscore_service.console.messages import Language
from groundscore_service.context import Db, Who

InLanguage: TypeAlias = Annotated[Language, QueryParameter(description="English, or Simplified Chinese.")]


@get("/v1/runs/{run_id:str}/report", opt=needs(Permission.INSPECT, responses={200: "text/html"}))
async def download_run_report(db: Db, caller: Who, run_id: FromPath[str], language: InLanguage = "en") -> Stream:
    """Download an ended run's scorecard as a report.

    It shows the judge's trust, the worst answers, and every sign-off with its waiver.
    """
    return await reports.run_report(db, caller, run_id, language)


@get("/v1/vendor-reports/{report_id:str}/report", opt=needs(Permission.INSPECT, responses={200: "text/html"}))
async def download_vendor_report(db: Db, caller: Who, report_id: FromPath[str], language: InLanguage = "en") -> Stream:
    """Download a vendor report."""
    return await reports.vendor_report(db, caller, report_id, language)
