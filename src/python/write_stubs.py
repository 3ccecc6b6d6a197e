"""Gives editors, which run no code, the keywords that the package learns from the library when it is imported.

Its argument is the folder that holds the built package. Each module that has such calls gets a .pyi beside it.
"""

from __future__ import annotations

import ast
import importlib
import inspect
import sys
from pathlib import Path
from typing import Any


def as_stub(scope: ast.Module | ast.ClassDef, live: Any) -> None:
    for node in scope.body:
        if isinstance(node, ast.ClassDef):
            as_stub(node, getattr(live, node.name))
        if not isinstance(node, ast.FunctionDef):
            continue
        text = ast.get_docstring(node)
        if [*map(ast.unparse, node.decorator_list)] == ["takes_settings"]:
            function = getattr(live, node.name)
            text, node.decorator_list, node.args.kwarg = function.__doc__, [], None
            declared = {each.arg for each in node.args.args + node.args.kwonlyargs}
            for name, parameter in inspect.signature(function).parameters.items():
                if name not in declared:
                    node.args.kwonlyargs.append(ast.arg(name, ast.parse(parameter.annotation, mode="eval").body))
                    node.args.kw_defaults.append(ast.Constant(None))
        node.body = [ast.Expr(ast.Constant(text or ...))]


sys.path.insert(0, sys.argv[1])
for path in Path(sys.argv[1], "shardvec").glob("*.py"):
    if "@takes_settings" in (source := path.read_text()):
        as_stub(tree := ast.parse(source), importlib.import_module(f"shardvec.{path.stem}"))
        stub = ast.unparse(tree).replace("from __future__ import annotations", "from typing import Literal", 1)
        path.with_suffix(".pyi").write_text(stub + "\n")
