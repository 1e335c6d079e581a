"""CSV tables, figures and the HTML report."""
