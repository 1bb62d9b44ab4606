"""OpenDocument texts, presentations and spreadsheets. They share one reader of paragraphs."""
