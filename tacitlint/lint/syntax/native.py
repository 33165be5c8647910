"""ast-grep's compiled module, loaded without its package, which only adds type hints and is slower than a parse."""

import sys

_PACKAGE, _NAME = "ast_grep_py", "ast_grep_py.ast_grep_py"


def _load() -> object:
    finder = sys.meta_path[-1]  # the one for sys.path, unless something has put itself behind it
    package = finder.find_spec(_PACKAGE, None)
    spec = package and finder.find_spec(_NAME, package.submodule_search_locations)
    if _NAME in sys.modules or not (spec and spec.loader and (module := spec.loader.create_module(spec))):
        return __import__(_PACKAGE)
    spec.loader.exec_module(module)
    sys.modules[_NAME] = module  # for a later import of the package
    return module


SgRoot = vars(_load())["SgRoot"]
