"""Wiring: settings, URLs, the Celery app and the command line."""

import os

from credence import paths

# Compiled kernels are cached here, since an installed package's own folder may be read-only.
# numba reads this when it is imported.
if "NUMBA_CACHE_DIR" not in os.environ:
    os.environ["NUMBA_CACHE_DIR"] = str(paths.cache_folder())
# Credence runs its own threads. Under load, those of the linear algebra only wait on one another.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
