"""The compiled simulator: its tables, its kernels, the sharing out of work, and the statistics."""
