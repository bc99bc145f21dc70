"""Times Spritewright, and prints Markdown: see docs/benchmarks.md. For Linux."""
