"""Discourse parsing in Rhetorical Structure Theory.

The names in `__all__` are the public interface. Everything in the subpackages may change.
"""

import lazy_loader as _lazy_loader

# Each name in __init__.pyi is imported at its first use, so that every command starts quickly.
__getattr__, __dir__, __all__ = _lazy_loader.attach_stub(__name__, __file__)
