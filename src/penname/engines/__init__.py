"""One file an engine. Each imports its engine only when used."""

import os

# OpenMP's threads spin for milliseconds as they wait for each other, hundreds of times a token. Beside a busy
# process, the awaited thread may need that very core. These are read once, as llama.cpp or torch is loaded.
if "OMP_WAIT_POLICY" not in os.environ:
    os.environ.setdefault("GOMP_SPINCOUNT", "2000")  # about 50 microseconds
    os.environ.setdefault("KMP_BLOCKTIME", "1")  # in milliseconds, for Intel's and LLVM's OpenMP
