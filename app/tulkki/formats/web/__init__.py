"""HTML and Markdown. Each reads its source into runs, and rewrites only what was translated."""
