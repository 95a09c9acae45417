"""What every worker of a build needs. The fork server imports this module, and nothing else may."""

import gc
from importlib import import_module

from wikiner_build.base.importing import unimported

gc.disable()
with unimported("torch", "cupy", "pandas", "scipy", owns_process=True):
    for module in ("builder.stages", "runner.tasks", "base.processes"):
        import_module(f"wikiner_build.{module}")
    import_module("spacy")
gc.freeze()  # a collection would write to the pages that the workers share
gc.enable()
