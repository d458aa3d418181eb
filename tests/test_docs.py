import re

import pytest


@pytest.mark.parametrize(
    "page", ["README.md", "docs/pipeline.md", "docs/input.md", "docs/scispacy.md"]
)
def test_the_python_examples_run(root, page, monkeypatch):
    monkeypatch.chdir(root)
    blocks = re.findall(
        r"```python\n(.*?)```", (root / page).read_text(encoding="utf-8"), re.DOTALL
    )
    assert blocks
    exec("\n".join(blocks), {})
