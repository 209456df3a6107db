"""Wiring: settings, URLs, the Celery app and the command line."""

import os

from credence import places

# Compiled kernels are cached here, since an installed package's own folder may be read-only.
# numba reads this when it is imported.
os.environ.setdefault("NUMBA_CACHE_DIR", str(places.data_folder() / "cache"))
