"""Reading a page without a browser."""

import html
import re

CHINESE = {"Accept-Language": "zh-CN"}


def text_of(response, status=200):
    assert response.status_code == status, response.text
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


def links(response):
    return {html.unescape(path) for path in re.findall(r'<a [^>]*href="(/console/[^"]*)"', response.text)}
