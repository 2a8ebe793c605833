import pytest

NEED = "把扫描的合同转成可编辑的文字"


def test_a_chinese_need_is_read_once_and_gives_the_same_queries_again(cli, monkeypatch):
    first = cli("queries", NEED, "--format", "json").data["steps"]
    for slow in ("plan_step", "queries_for"):
        monkeypatch.setattr(
            f"skillsift.pipeline.stages.remembered.{slow}", lambda *_: pytest.fail("read again")
        )
    assert first[0]["queries"] and cli("queries", NEED, "--format", "json").data["steps"] == first


def test_the_same_need_with_another_card_is_read_afresh(cli, tmp_path):
    cli("queries", NEED)
    (steps := tmp_path / "steps.yaml").write_text(f"steps:\n- need: {NEED}\n  output: LaTeX\n", "utf-8")
    (step,) = cli("queries", "--file", steps, "--format", "json").data["steps"]
    assert step["card"]["output"] == "LaTeX"
    assert any("latex" in query["text"].lower() for query in step["queries"])
