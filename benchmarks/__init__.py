"""Speed and memory targets, each as a ratio to a baseline measured in the same run.

`python -m benchmarks [NAME ...]` runs the modules called `bench_NAME`. Each has a `run()` that
yields `Figure`s.
"""
