import os
import tempfile

# No test may pass because of tables that another run left behind.
CACHE = tempfile.TemporaryDirectory()
os.environ["DEEPEN_CACHE_DIR"] = CACHE.name
