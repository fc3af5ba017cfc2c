"""One self-contained HTML page that shows why a program answered as it did."""
