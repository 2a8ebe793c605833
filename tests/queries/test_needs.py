import pytest

from skillsift.queries.cards import StepCard
from skillsift.queries.needs import language_of, plan_step, wording_of


@pytest.mark.parametrize(
    ("need", "flow"),
    [
        ("pull the tables out of a PDF", ("PDF", "extract", "table")),
        ("PDF to Markdown", ("PDF", "convert", "Markdown")),
        ("Markdown to PDF", ("Markdown", "convert", "PDF")),
        ("turn this CSV into a chart", ("CSV", "convert", "chart")),
        ("make flashcards from my notes", ("note", "create", "flashcard")),
        ("I have a PDF. Extract the images.", ("PDF", "extract", "image")),
        ("把 PDF 转成 Word", ("PDF", "转换", "Word")),
        ("Word转PDF", ("Word", "转换", "PDF")),
        ("提取 PDF 里的表格", ("PDF", "提取", "表格")),
        ("根据笔记生成闪卡", ("笔记", "生成", "闪卡")),
    ],
)
def test_plain_words_fill_the_card(need, flow):
    card = plan_step(need).card
    assert (card.input, card.operation, card.output) == flow


@pytest.mark.parametrize(
    ("need", "access", "platform"),
    [
        ("post this article to LinkedIn", "write-external", None),
        ("文章写完了，发到公众号", "write-external", None),
        ("search Reddit for complaints", "read-external", "reddit"),
        ("transcribe audio offline", "local", None),
        ("summarise a report", None, None),
    ],
)
def test_access_is_set_only_when_the_words_show_it(need, access, platform):
    card = plan_step(need).card
    assert (card.access, card.platform) == (access, platform)


def test_a_stated_card_wins_and_adds_to_the_wording():
    step = plan_step("pull the tables out of a PDF", StepCard(output="Excel", required=False))
    assert (step.card.input, step.card.output, step.card.required) == ("PDF", "Excel", False)
    assert "Excel" in wording_of(step)


def test_what_a_need_rules_out_is_not_searched_for():
    step = plan_step("convert Markdown to PDF without Docker")
    assert step.card.constraints == ("without Docker",)
    assert "Docker" not in wording_of(step)
    assert plan_step("要不要写测试").card.constraints == ()


@pytest.mark.parametrize(
    ("text", "language"),
    [("Helm chart 怎么写", "zh"), ("publish my article to 公众号 today", "en"), ("", "en"), ("翻譯", "zh")],
)
def test_language(text, language):
    assert language_of(text) == language
