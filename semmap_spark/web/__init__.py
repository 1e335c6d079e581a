"""The workbench: a local server, and the front end that it shares with report.html."""
