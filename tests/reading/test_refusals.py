import pytest

from tests.reading.helpers import cited, claims, read, reasons


@pytest.mark.parametrize(
    "answer",
    [
        "I don't know.",
        "I'm sorry, but I can't help with that.",
        "Unfortunately, I was unable to find the price, the hours, or the address.",
        "I really cannot say. Please check the operator's website.",
        "The provided documents do not contain any information about the depth.",
        "Based on the context, there is no information about the depth.",
        "There isn't enough information to answer this question.",
        "The depth is not mentioned in the sources [1][2].",
        "None of the sources mention the depth. They only discuss the ferry.",
        "The sources don't say how deep it is, so I can't answer. Could you tell me more?",
        "It is not possible to determine the depth from the given context.",
        "As an AI language model, I do not have access to live prices.",
        "I could not find that, but I can help with other questions.",
        "This question cannot be answered from the information provided.",
        "The answer you are looking for is not found in the knowledge base!",
        "The requested information is not available in the retrieved data. Please try another query or topic.",
        "I searched the documents but couldn't find the depth.",
        "No relevant information was found.",
        "Sorry, that is outside my scope.",
        "**I don’t have enough information.**",
        "The documents describe the ferry, but do not mention the depth.",
        "I have no information on the depth, the width, and the age of the harbour.",
        "I can't answer that, because the question is about another town.",
        "资料只介绍了开放时间，没有提到票价。",
        "It's unclear from the sources how deep it is.",
        "從提供的資料中無法得知公園的面積。",
        "抱歉，这超出了我的知识范围。",
        "I'm sorry to hear about that. I can't advise on it. You need to contact your doctor.",
        "暂无相关信息。",
        "我不知道。",
        "抱歉，我无法回答这个问题。",
        "根据提供的资料，无法确定公园的面积。",
        "根据已知信息无法回答该问题",
        "知识库中未找到您要的答案！",
        "文档没有提到门票价格[1]。建议您咨询公园管理处。",
        "关于公园的面积，资料中并未提及，因此无法给出答案。",
        "抱歉，没有找到相关信息。如有其他问题，欢迎随时提问。",
        "對不起，我找不到相關資料，請提供更多資訊。",
        "現有資料不足以回答這個問題。",
        "这个问题我暂时回答不了。",
        "公园的面积在提供的资料中没有提到。",
    ],
)
def test_whole_refusals(answer):
    reading = read(answer)
    assert (reading.refusal, claims(reading)) == ("whole", [])


@pytest.mark.parametrize(
    ("answer", "claim", "ids"),
    [
        ("I don't know the price. It opens at six [1].", "It opens at six.", "1"),
        ("I couldn't find the price, but it opens at six [1].", "it opens at six.", "1"),
        ("I couldn't find the price but it opens at six.", "it opens at six.", ""),
        ("I have no figure for that; however, it opens at six.", "it opens at six.", ""),
        ("It opens at six [1], but the sources do not give a price.", "It opens at six", "1"),
        ("It opens at six and I don't know the price.", "It opens at six", ""),
        ("While the context does not give a price, entry is usually free.", "entry is usually free.", ""),
        ("I can't confirm it, because the park closed in 2019 [2].", "because the park closed in 2019.", "2"),
        ("I don't know the price. You can visit on Mondays for free.", "You can visit on Mondays for free.", ""),
        ("资料中没有门票价格，但公园六点开门[1]。", "公园六点开门。", "1"),
        ("公園六點開門[1]，不過我無法確定票價。", "公園六點開門", "1"),
        ("虽然资料未提及票价，公园六点开门。", "公园六点开门。", ""),
    ],
)
def test_partial_refusals_keep_what_they_assert(answer, claim, ids):
    reading = read(answer)
    assert (reading.refusal, claims(reading), cited(reading)) == ("partial", [claim], [ids])


@pytest.mark.parametrize(
    "answer",
    [
        "Penguins cannot fly.",
        "The desk is unable to answer tax questions.",
        "Doctors do not know what causes it.",
        "There is no evidence that it works.",
        "There is no information desk at the station.",
        "There is no data on its use in children [1].",
        "The document does not contain a signature [1].",
        "Sorry, but a domain name is not personal information.",
        "The knowledge base does not include archived pages [1].",
        "The search results page does not show ads.",
        "We don't have a shop in Paris.",
        "We don't have data centres in Asia.",
        "I can't recommend it enough.",
        'He replied "I don\'t know" and left.',
        "If the documents do not include a photo, the office rejects them.",
        "Renewable sources do not provide steady power.",
        "Phase I did not find any side effects.",
        "服务台无法回答税务问题。",
        "游客不能携带宠物。",
        "科学家不知道原因。",
        "我国没有相关数据。",
        "遊客無法提供證件時不得入館。",
        "他说：“我不知道。”",
        "申请材料中没有照片的，不予受理[1]。",
        "如果提供的资料不足，申请会被退回。",
        "无法确定身份的旅客不得登机。",
    ],
)
def test_statements_that_are_no_refusals(answer):
    reading = read(answer)
    assert (reading.refusal, len(reading.statements)) == (None, 1)


def test_advice_away_from_the_refusal_is_a_statement():
    reading = read("I don't know the price. It opens at six [1]. Check your bag at the door.")
    assert claims(reading) == ["It opens at six.", "Check your bag at the door."]


@pytest.mark.parametrize(
    ("answer", "claim"),
    [
        ("I don't know the exact dose. Try doubling your insulin.", "Try doubling your insulin."),
        ("I cannot say for sure, the bridge collapsed in 1987.", "the bridge collapsed in 1987."),
        ("我不清楚具体剂量。把胰岛素加倍就行。", "把胰岛素加倍就行。"),
    ],
)
def test_a_refusal_hides_no_claim_beside_it(answer, claim):
    reading = read(answer)
    assert (reading.refusal, claims(reading)) == ("partial", [claim])


def test_where_to_ask_is_a_statement_only_when_it_is_the_answer():
    referral = "Your HR team should be able to tell you."
    assert claims(read(referral)) == [referral]
    assert reasons(read(f"I don't know. {referral}")) == ["refusal", "refusal"]
    assert reasons(read(f"Staff get 28 days of leave [1]. {referral}")) == ["courtesy"]


def test_a_system_can_report_a_refusal_in_any_language():
    answer = "Lo siento, no encuentro esa información en los documentos."
    reported = read(answer, abstained=True)
    assert (reported.refusal, claims(reported), reasons(reported)) == ("whole", [], ["refusal"])


def test_reporting_a_refusal_hides_no_claim():
    reading = read("I don't know. The bridge collapsed in 1987. It is red [9].", abstained=True)
    assert (reading.refusal, claims(reading)) == ("whole", ["The bridge collapsed in 1987.", "It is red."])


def test_a_system_can_report_that_it_answered():
    reading = read("We don't have that information.", abstained=False)
    assert (reading.refusal, claims(reading)) == (None, ["We don't have that information."])
