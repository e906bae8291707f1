"""The examples in docstrings and in the manual run as shown."""

import doctest
import importlib
import pkgutil
from pathlib import Path

import deepen
import pytest

ROOT = Path(__file__).parent.parent
MODULES = [module.name for module in pkgutil.iter_modules(deepen.__path__, "deepen.")]


@pytest.mark.parametrize("name", ["deepen", *MODULES])
def test_docstrings(name: str) -> None:
    assert doctest.testmod(importlib.import_module(name)).failed == 0


@pytest.mark.parametrize("page", ["README.md", "../../docs/python.md"])
def test_pages(page: str) -> None:
    text = (ROOT / page).read_text(encoding="utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(
        examples
    )
    assert (failed, attempted > 0) == (0, True)
