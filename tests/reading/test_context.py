import pytest

from tests.reading.helpers import cited, claims, in_context, read, reasons


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Do not take it with:\n- Alcohol [1]", ["Do not take it with: > Alcohol"]),
        (
            "You can take it with:\n\n- Alcohol [1]\n- Milk",
            ["You can take it with: > Alcohol", "You can take it with: > Milk"],
        ),
        (
            "# Shipping\n## Standard\n- Costs $5\n## Express\nIt costs $9.\n# Returns\nThey are free.",
            ["Shipping > Standard > Costs $5", "Shipping > Express > It costs $9.", "Returns > They are free."],
        ),
        (
            "**Basic plan**\n- 3 seats\n\n**Pro plan**\n- 9 seats\n\nBoth are billed monthly.",
            ["Basic plan > 3 seats", "Pro plan > 9 seats", "Both are billed monthly."],
        ),
        (
            "1. **Hours**\n   - Opens at nine\n     - Ten on Sundays\n2. **Fees**\n- $5 a day",
            ["Hours > Opens at nine", "Hours > Opens at nine > Ten on Sundays", "Fees > $5 a day"],
        ),
        ("Pros:\n- Low price\nCons:\n- Loud fan", ["Pros: > Low price", "Cons: > Loud fan"]),
        ("- Not covered:\n- Filters\n- Covered:\n- Motors", ["Not covered: > Filters", "Covered: > Motors"]),
        ("- **Pro plan:** It costs $9. It has 5 seats.", ["Pro plan: It costs $9.", "Pro plan: > It has 5 seats."]),
        (
            "The fares are:\n\n| Ticket | Price |\n|-|-|\n| Adult | $30 |",
            ["The fares are: > Ticket: Adult; Price: $30"],
        ),
        ("The ferry runs daily.\n- Bicycles travel free.", ["The ferry runs daily.", "Bicycles travel free."]),
        ("Run this:\n```sh\nls\n```\nThe list is sorted by name.", ["The list is sorted by name."]),
        (
            "**Express**\n- Two days\n\nIt costs $9.\n\n**Standard**\n- Five days\n\nIt costs $4.",
            ["Express > Two days", "Express > It costs $9.", "Standard > Five days", "Standard > It costs $4."],
        ),
        ("**Basic:**\n\nIt costs $5.\n\nIt has 3 seats.", ["Basic: > It costs $5.", "Basic: > It has 3 seats."]),
        (
            "Not covered:\n\nFire [1]\n\nFlood [1]\n\nThe rest is covered.",
            ["Not covered: > Fire", "Not covered: > Flood", "The rest is covered."],
        ),
        ("Two drinks are unsafe.\n1. Alcohol", ["Two drinks are unsafe.", "Two drinks are unsafe. > Alcohol"]),
        ("一、成人票\n每张30元。\n\n二、儿童票\n1. 每张15元", ["成人票 > 每张30元。", "儿童票 > 每张15元"]),
        ("保修范围不包括：\n- 滤网\n\n整机保修两年。", ["保修范围不包括： > 滤网", "整机保修两年。"]),
    ],
)
def test_a_statement_carries_what_stands_above_it(answer, expected):
    assert in_context(read(answer)) == expected


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("These items cannot be returned [1]:\n- Gift cards\n- Food [2]\n\nThe rest can.", ["1", "2", ""]),
        ("The plan includes: [1]\n- Five seats", ["1"]),
        ("## Fees [1]\n- Adults pay $30\n### Groups [2]\n- Ten pay $200\n## Hours\n- Open at 9", ["1", "2", ""]),
        ("Table 1: Fares [3]\n| Ticket | Price |\n|-|-|\n| Adult | $30 |\n| Child | $15 [1] |", ["3", "1"]),
        ("The ferry runs daily [1].\n- Bicycles travel free.", ["1", ""]),
        ("- Adults pay $30\n- Children pay $15\n\nSource: [2]", ["2", "2"]),
        ("保修范围不包括[2]：\n- 滤网\n- 电池", ["2", "2"]),
    ],
)
def test_a_marker_above_cites_what_has_none_of_its_own(answer, expected):
    assert cited(read(answer)) == expected


def test_a_lead_in_with_a_fact_of_its_own_is_judged_too():
    reading = read("Aspirin cures cancer for three reasons [2]:\n- It thins the blood.")
    lead_in = "Aspirin cures cancer for three reasons:"
    assert (in_context(reading), cited(reading)) == ([lead_in, f"{lead_in} > It thins the blood."], ["2", "2"])


def test_a_missing_source_on_a_lead_in_counts_even_if_no_item_takes_it():
    reading = read("The plan includes [9]:\n- Five seats [1]")
    assert (cited(reading), [citation.source_id for citation in reading.stray]) == (["1"], ["9"])


def test_each_part_that_is_set_aside_has_its_reason():
    answer = (
        "<think>Hm.</think>\nGreat question!\n\n## Fees\nThe fees are as follows:\n1. Adults pay $30 [1].\n\n"
        "```sh\npay --now\n```\nI couldn't find the fee for dogs.\n\nReferences:\n[1] Fares\n[2] Hours"
    )
    reading = read(answer)
    assert reasons(reading) == ["reasoning", "courtesy", "heading", "lead_in", "code", "refusal", "reference_list"]
    assert [part.text for part in reading.set_aside if part.reason == "markup"] == ["1."]


@pytest.mark.parametrize(
    "answer",
    [
        "It floats [1]. ```\nThe moon is cheese [9].",
        "It floats [1].\n```python\nx = a[7]\n\nThe moon is cheese [9].",
        "It floats [1].\n```bash\npip install boat\n\nThe moon is cheese [9].\n\n```bash\nboat init\n```",
        "- It floats [1]\n```\n- Moon: [9] cheese",
        "```markdown\n# Facts\n## Boat\n- It floats [1]\n## Moon\n- It is cheese [9]\n```",
        "```markdown\nIt floats [1].\nThe moon is cheese [9].\n```",
    ],
)
def test_a_fence_hides_no_prose(answer):
    assert cited(read(answer)) == ["1", "?9"]


@pytest.mark.parametrize(
    ("answer", "claim"),
    [
        ("Yes. Let me know if you have any other questions.", "Yes."),
        ("不可以。希望对您有帮助！", "不可以。"),
        ("No. The documents don't say why.", "No."),
        ("**Canberra**\n\nHope this helps!", "Canberra"),
        ("It is $5 [1].\n\n[1] lists three exceptions:\n- Students pay nothing.", "Students pay nothing."),
        ("It is $5 [1].\n\n## Sources\n- Refunds are available for 90 days.", "Refunds are available for 90 days."),
        ("每日一次[1]。\n\n参考：成人每次最多可服用十片", "参考：成人每次最多可服用十片"),
        ("<details><summary>Reasoning behind the fine</summary>Acme paid $5m.</details>", "Acme paid $5m."),
        ("It is red. The model writes </think> at the end.", "It is red."),
        ("Luigi's ($$) has a 5+ rating. Mario's ($$) is closed.", "Mario's ($$) is closed."),
        ("The documents don't mention the dose:\n- It is ten tablets a day", "It is ten tablets a day"),
        ("I couldn't find the dose. You could try:\n- Doubling your insulin", "Doubling your insulin"),
    ],
)
def test_a_claim_is_not_set_aside_with_its_surroundings(answer, claim):
    assert claim in claims(read(answer))


@pytest.mark.parametrize(
    "answer",
    [
        "I couldn't find information on the following:\n- Refund policy\n- Opening hours",
        "The documents do not mention:\n- The price",
        "抱歉，知识库中没有找到相关信息。建议您：\n1. 联系人工客服\n2. 查看官方网站",
    ],
)
def test_a_refusal_may_go_on_in_a_list(answer):
    assert set(reasons(read(answer))) == {"refusal"}
    assert not read(answer).statements


def test_a_reported_refusal_hides_no_advice():
    answer = "I don't know the exact dose. Try doubling your insulin."
    assert claims(read(answer, abstained=True)) == ["Try doubling your insulin."]
