import pytest

from groundscore_cli.client import Api
from groundscore_cli.exits import Failure
from tests.client.proxy import Proxy


def test_the_cli_says_why_a_download_may_have_broken_off_and_keeps_none_of_it(project, tmp_path):
    with Proxy(project.service.url) as proxy, Api(proxy.url, project.key()) as api:
        proxy.faults = ["cut"]
        with pytest.raises(Failure, match="erased"):
            api.download("/v1/runs", tmp_path / "runs.json")
    assert list(tmp_path.iterdir()) == []
