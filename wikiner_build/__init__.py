"""Turn a Wikipedia dump into a named-entity corpus."""

import lazy_loader

# The stub lists the public names. Each is imported on first use, so that `--help` is quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
