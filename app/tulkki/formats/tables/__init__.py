"""CSV and TSV files as documents."""
