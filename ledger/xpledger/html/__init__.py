"""The HTML pages, and what another front end needs to show things as they do.

Give a Jinja environment `template_loader()` and `FILTERS`, with autoescaping on, and serve
`style_text()`. The macros are in `shared/`. They use no script and no inline style.
"""

from xpledger.html.templating import FILTERS, style_text, template_loader

__all__ = ["FILTERS", "style_text", "template_loader"]
