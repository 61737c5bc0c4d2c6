"""Plumbing that knows nothing of RST: paths, safe writes, processes, Ray and progress."""
