"""What runs in the child process. The window imports these too, so heavy imports are lazy."""
