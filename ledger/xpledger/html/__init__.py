"""The HTML pages: their templates, style, script and chart."""
